"""The Breed page."""
