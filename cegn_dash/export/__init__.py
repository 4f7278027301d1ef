"""What a result is written out as."""
