"""What each statement says, with the student's own names standing for what they were last given."""
