"""What each column holds, what it is for, and its numbers."""
