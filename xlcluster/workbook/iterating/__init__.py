"""What the methods share that move rows between k clusters, round after round."""
