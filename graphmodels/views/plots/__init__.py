"""The parts of a picture. They import matplotlib, so only `views.picture` imports them."""
