"""Results tables: read as printed, checked and looked up."""
