"""Text to mathematics and back: the grammar, the syntax tree, numbers and printers."""
