"""Evolve small neural networks in which each neuron has its own activation function."""
