"""Each distance, scaling, tie rule and score: its NumPy, beside its formula where it has one.

Shapes use n rows, d variables and k clusters. Cluster numbers count from 1, and 0 means "none yet".
"""
