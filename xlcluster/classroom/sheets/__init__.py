"""Building an exercise: the student's workbook and its key, which has the same cells filled in."""
