"""How each kind of field is generated and simplified.

`base` has the interface, and `registry` finds the generator for a field.
"""
