"""A package for each method, and what they share: their interface, options, planning and result."""
