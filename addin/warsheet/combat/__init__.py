"""One round's odds, fights to the finish and matchups."""
