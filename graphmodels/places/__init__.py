"""Where a state is: on a cell of a grid, on a node of a network, or nowhere."""
