"""SVG pictures of what a network and its nodes compute."""
