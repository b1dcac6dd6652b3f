"""Reading a workbook back, recalculating it in an independent engine, and comparing it cell by cell."""
