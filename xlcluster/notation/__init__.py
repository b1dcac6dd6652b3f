"""A1 notation: addresses and formulas as text. Both the writer and the readers of workbooks use it."""
