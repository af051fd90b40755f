"""The views that take turns in the large panels of the Evolve page, with a module for each."""
