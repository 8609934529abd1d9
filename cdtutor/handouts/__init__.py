"""Lecture handouts and exercise sheets."""
