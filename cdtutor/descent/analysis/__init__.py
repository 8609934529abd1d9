"""What the end point of a run is, and how that is known."""
