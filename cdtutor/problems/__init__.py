"""Problems: their keys, how each is read, and sets of them."""
