"""The arena: a replay of agents in a world, as a clip for the browser or as a still picture."""
