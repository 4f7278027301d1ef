"""The screens and their larger panels, a file each."""
