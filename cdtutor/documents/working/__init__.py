"""What is said: the mathematics of each part of a worked solution."""
