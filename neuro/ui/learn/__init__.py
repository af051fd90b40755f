"""The Learn page's pieces."""
