"""A teacher's own writing: its Markdown, its formulas and its pictures."""
