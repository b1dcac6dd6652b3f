"""Delimited text to a grid."""
