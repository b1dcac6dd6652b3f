"""Every sheet that follows from a finished clustering, whichever method made it."""
