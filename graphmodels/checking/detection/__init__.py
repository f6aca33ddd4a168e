"""Detect what a program reads and where its answers stand: probe runs in, one plan out.

Before a program is judged, it is run on a few small inputs, the *probes*. Those runs are recorded,
and pure functions make a `Plan` from the records. Where no guess is safe they raise CannotRun, with
a message that names the option which settles it.

Two modules act, and guess nothing:

detect           takes the steps in order, and is where to start reading
probing          starts the probe runs, and looks at the disk

Two hold values:

records          what was seen
plan             what was decided

The others are pure. They start no process and touch no file:

file_use         which files a traced run looked for, and which it wrote
candidates       which folders, arguments and input files are worth trying
input_source     which of those that were tried gives the program its input
answer_file      which file holds its answer, if stdout does not
printed_numbers  which numbers in one output could be answers
answer_location  which of those numbers are the answers, and to which parts
"""
