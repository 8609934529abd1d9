"""The desk: a page on which the teacher settles what grading could not."""
