"""The memetic algorithm: evolution changes the structure, and gradients fit each child's weights."""
