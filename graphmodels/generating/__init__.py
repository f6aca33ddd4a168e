"""Legal inputs that are hard on solutions, each with its right answer."""
