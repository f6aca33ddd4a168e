"""Run programs on Windows, where a job object holds each program's processes.

The rules for a run are the same as elsewhere (guests/supervisor.py). Here the supervisor needs no
process of its own, since Windows kills a job's processes when their owner dies.

The modules of this package can be imported only on Windows.
"""
