"""Accounts, and who may see or change a project."""
