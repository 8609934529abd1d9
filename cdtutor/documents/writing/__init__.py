"""How it is written, in each format."""
