"""Run a command, and after its output print its seconds and its peak memory in KiB.

    python -S benchmarks/process_timer.py COMMAND [ARGUMENT ...]

On Linux, the peak memory of a new process starts at the size of its parent. So a command must be
started by a small process such as this one, and not by a benchmark that holds large arrays.
"""

import resource
import subprocess
import sys
import time

if __name__ == "__main__":
    began = time.perf_counter()
    subprocess.run(sys.argv[1:], check=True, stderr=subprocess.DEVNULL)
    seconds = time.perf_counter() - began
    print(seconds, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
