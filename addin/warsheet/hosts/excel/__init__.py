"""Excel on Windows, through xlwings: `udfs` and `server` run in the sheet; the rest sets them up."""
