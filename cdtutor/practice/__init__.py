"""A run that is asked for one quantity at a time."""
