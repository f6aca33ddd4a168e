"""Views of graphs and routes: text for a terminal, a picture, a Jupyter cell and a web page.

Each view starts from a `Scene`, which says what there is to show and which kind of drawing suits
it: a grid, a chart of points and links, or a film of boards.
"""
