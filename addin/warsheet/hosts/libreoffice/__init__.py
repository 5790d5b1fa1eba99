"""LibreOffice Calc: Basic functions in the user's profile ask `server`, which runs in our own Python.

LibreOffice's Python is left alone: it may be missing or too old, and on Linux loading it crashes a
LibreOffice that was started from an active virtual environment.
"""
