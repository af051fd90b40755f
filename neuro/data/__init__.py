"""Tables, the encoder, splits and the built-in problems."""
