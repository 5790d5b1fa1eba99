"""What formulas work on: values, their conversions, and the cells of a workbook."""
