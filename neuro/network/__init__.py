"""What a network is: activations, the graph, evaluation and pruning."""
