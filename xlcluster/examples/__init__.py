"""The worked examples and lessons, which need no input file, and the blank template."""
