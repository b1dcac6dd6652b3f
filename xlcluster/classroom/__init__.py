"""Exercises and their marks.

    setting.py    `exercise`: a roster and variants to files, through sheets/
    grading.py    `grade`: hand-ins to their owners, through marking/, to a report

What is particular to a method is in its own exercise.py and exercise_sheets.py.
"""
