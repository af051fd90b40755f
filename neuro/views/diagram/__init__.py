"""A network's diagram."""
