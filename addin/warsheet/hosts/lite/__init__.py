"""Excel on Windows, Mac and the web, through xlwings Lite: `runtime` runs in Pyodide; the rest packs it."""
