"""Code that runs in other processes, beside the solution, and imports nothing of graphmodels."""
