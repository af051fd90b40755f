"""The Reference page's pieces."""
