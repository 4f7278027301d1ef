"""The subcommands of `cegn`, one a file. Each imports the engine only when it runs."""
