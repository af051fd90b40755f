"""The web server's work, without widgets: routes, visitors' sessions, the scheduler, frames and autosave."""
