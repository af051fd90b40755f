"""What scores a network."""
