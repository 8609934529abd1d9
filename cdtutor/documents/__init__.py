"""Records laid out as documents. Nothing here does mathematics, and nothing there holds a sentence."""
