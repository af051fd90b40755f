"""NEAT, with one activation function or (HA-NEAT) a pool of them."""
