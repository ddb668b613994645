"""Name clustering: decide which names of a text refer to the same person."""
