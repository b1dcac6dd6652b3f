"""Where the table is in a grid: its headings and its rows of data."""
