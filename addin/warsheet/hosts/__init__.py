"""The spreadsheets that run the functions live."""
