"""Rows and columns that only sum up the others, and what they prove."""
