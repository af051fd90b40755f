"""The Inspect page's pieces: a module for the sidebar, and one for each tab."""
