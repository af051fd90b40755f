"""The Learn page's experiments."""
