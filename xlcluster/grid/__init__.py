"""Named blocks of cells, their placement and their addresses. Nothing here knows of clustering or files."""
