"""Grading a class: whose file is whose, the marking of each, and the gradebook."""
