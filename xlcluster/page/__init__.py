"""The whole generator in one HTML file, which runs this package in a browser through Pyodide.

packing/     builds that file, on the command line
web/         what the browser runs: it draws what Python says, and decides nothing
session.py   what it asks of Python, answered by the modules beside it
"""
