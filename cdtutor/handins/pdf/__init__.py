"""A typed PDF holds only glyphs and strokes at positions. These modules rebuild its lines, formulas and tables."""
