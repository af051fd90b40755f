"""The Data page's pieces: getting a table in, and correcting how it is read."""
