"""Build other people's programs, and run them under limits.

A solution's project is copied into a scratch folder (project.py, scratch.py), and the solution is
built there into a `Program` (languages.py, commands.py). Each worker then runs it in a copy of its
own (worker_folder.py), through a `Runner` (runners.py).

Every solution and compiler is started through confinement.py, which keeps it from writing the
user's files. It is in a sandbox only if the user asks for one.
"""
