"""Scoring a network on the rows of a table."""
