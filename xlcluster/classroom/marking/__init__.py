"""Marking one hand-in against its key, from those two files alone."""
