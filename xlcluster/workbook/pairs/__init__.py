"""The sheets of any method that needs only the distance between every two rows."""
