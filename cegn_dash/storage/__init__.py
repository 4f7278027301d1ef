"""The stored format of projects and results, which docs/storage.md describes."""
