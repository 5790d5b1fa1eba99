"""The workbook as a zip of XML parts."""
