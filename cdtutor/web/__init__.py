"""The page: a thin layer over the same solver, checker, templates and wording."""
