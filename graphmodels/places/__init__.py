"""Where a state is: on a cell of a grid, or nowhere."""
