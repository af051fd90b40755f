"""CMA-ES: a network of fixed shape, whose weights are drawn from a distribution that adapts."""
