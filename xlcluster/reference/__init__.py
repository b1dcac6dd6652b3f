"""Each method in plain NumPy, returning every intermediate step. Nothing here knows of spreadsheets.

Shapes use n rows, d variables and k clusters. Cluster numbers count from 1, and 0 means "none yet".
"""
