"""VAFNN: a network of fixed shape, evolved by spawning."""
