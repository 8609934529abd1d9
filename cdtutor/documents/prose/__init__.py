"""Other people's writing: a teacher's Markdown, formulas and pictures, and a student's lines."""
