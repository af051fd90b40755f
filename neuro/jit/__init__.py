"""The numba plumbing: decorators, the cache, lanes, vector mathematics and random numbers."""
