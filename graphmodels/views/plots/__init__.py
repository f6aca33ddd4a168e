"""The drawing of a picture. These modules import matplotlib, so only `views.picture` imports them.

A *panel* is one matplotlib Axes. On every panel, x grows to the right and y grows downwards, and
`points` has a row of x and y for each point. Lengths on paper are in inches. Those of fonts,
markers and lines are in typographic points, here called *pt*.
"""
