"""One file for each family of languages: its declaration, and how it is built."""
