"""Pictures of a whole population: its dots, one step of breeding, a gallery, and the front."""
