"""The sheets of .xlsx, .xls and .ods files to grids."""
