"""How each kind of field is generated and simplified."""
