"""Templates and wording, installed as the package `cdtutor_templates`."""
