"""Module detection: trees, cuts, pruning, merging and eigengenes."""
