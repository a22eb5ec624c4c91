"""Training of the default network. Needs the `train` extra."""
