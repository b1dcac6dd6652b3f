"""The NumPy that several methods share. Nothing here knows of sheets.

A method's reference takes settings and inputs, and returns arrays by meaning. `verify` compares a workbook with them.
"""
