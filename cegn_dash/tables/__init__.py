"""The tables of the catalogue, a function each."""
