"""A run: its recipe, its history, and the scheduler that advances it in the background."""
