"""Seeded exercises that are pleasant to work by hand."""
