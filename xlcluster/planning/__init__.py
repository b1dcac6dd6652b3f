"""A table and a user's options to a workbook's plan and inputs, or to a refusal before any long work."""
