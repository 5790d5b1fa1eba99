"""Combat worksheets: a live page for each kind of combat in a rulebook, and its reference."""
