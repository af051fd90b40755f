"""Scoring an agent in a Gymnasium environment."""

GYM_PREFIX = "gym:"
