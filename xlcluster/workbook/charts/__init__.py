"""Charts, and the helper cells that feed them."""
