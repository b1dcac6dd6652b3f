"""What every source becomes: a grid of cells, each with its address and the form of its text."""
