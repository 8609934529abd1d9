"""The files that students hand in, each read into the same blocks. Nothing here knows any optimisation."""
