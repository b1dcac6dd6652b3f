"""Exercises and grading, built on the same blocks as the workbooks."""
