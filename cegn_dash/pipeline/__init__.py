"""The way from files to a result: reading, the stages, their runner and their store."""
