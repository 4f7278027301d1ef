"""A result: what a run found, and the tables that are derived from it."""
