"""Judge other people's solutions: search, shrink, confirm and explain."""
