"""The cells that a user types in, and the points and rules that follow from them."""
