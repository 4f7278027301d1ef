"""The files that a result is written as: its folder of tables, the report and other exports."""
