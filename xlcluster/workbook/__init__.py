"""The sheets that methods share. Nothing here asks which method it serves."""
