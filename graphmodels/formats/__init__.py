"""State graphs in the files that other tools open."""
