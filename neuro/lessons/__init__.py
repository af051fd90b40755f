"""The lessons' experiments. Their texts are in assets/lessons."""
