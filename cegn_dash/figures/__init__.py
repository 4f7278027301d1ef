"""The figures of the catalogue, a function each."""
