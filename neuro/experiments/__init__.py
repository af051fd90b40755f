"""Replicated runs: a plan, its replicates, running and storing them, and their statistics."""
