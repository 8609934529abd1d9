"""Runs in two variables over the contours of f, as numbers. Drawing them is left to `figures`, or to a page."""
