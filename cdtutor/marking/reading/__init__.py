"""From blocks to statements: chains of expressions, each with its line. Nothing here judges."""
