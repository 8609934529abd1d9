"""The method: one search, and the loop, stopping tests and analysis that are built on it."""
