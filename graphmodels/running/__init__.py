"""Build other people's programs, and run them under limits.

A solution's project is copied into a scratch folder (project.py, scratch.py), and the solution is
built there into a `Program` (languages.py, commands.py). Each worker then runs it in a copy of its
own (worker_folder.py), through a `Runner` (runners.py).

Every solution and compiler is started through confinement.py, which keeps it from writing the
user's files. It is in a sandbox only if the user asks for one.

Words that recur here:

guest
    A file of ours that runs beside a solution, and not in the checker. All are in guests/.
harness
    A guest that reads the input and calls LeetCode's method, for a solution with no main function.
host
    A guest that runs a Python, Java, Kotlin or JavaScript solution on many inputs in one process.
    Such a process is called reused, or warm. Its opposite is a fresh process, which runs one input.
supervisor
    The guest that starts a solution's processes, measures them, and kills them at the limits.
template
    The folder that every run starts from. It holds the copy of the project, and what was built.
"""
