"""Hierarchical clustering. A group is a row or the result of a merge; groups are numbered 1 to 2n - 1."""
