"""Army sheets and combat worksheets, as workbooks and PDFs."""
