"""A server's data folder: its projects, jobs and accounts."""
