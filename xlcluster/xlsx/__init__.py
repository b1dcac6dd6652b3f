"""A `Book` to an .xlsx file. Nothing here knows of clustering."""
