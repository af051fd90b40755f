"""The run file, the database and their migrations."""
