"""What a stored workbook promises: its settings, its inputs and the map of its blocks, and how each version is read.

Nothing here knows where a sheet builder puts a block, or what it says.
"""
