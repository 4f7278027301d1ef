"""Preparation of matrices for a network: matching, transforms, adjustment and filters."""
