"""Detect what a program reads and where its answers stand: recorded runs in, one plan out.

Before a program is judged, it is run on a few small inputs, the *probes*. The functions here make a
`Plan` from the records of those runs. Where no guess is safe they raise CannotRun, with a message
that names the option which settles it.

All of this package is pure: it starts no process and touches no file. `checking.probing` makes the
records, and `checking.planning` takes the steps in order.

Two modules hold values:

records          what was seen
plan             what was decided

The others make the guesses:

file_use         which files a traced run looked for, and which it wrote
candidates       which folders, arguments and input files are worth trying
input_source     which of those that were tried gives the program its input
answer_file      which file holds its answer, if stdout does not
printed_numbers  which numbers in one output could be answers
answer_location  which of those numbers are the answers, and to which parts
"""
