"""One search along a line: restrict f to it, and choose α."""
