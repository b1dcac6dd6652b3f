"""Where the table is in a grid: its headings, its rows of data and its totals."""
