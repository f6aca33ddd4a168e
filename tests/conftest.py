"""Settings for every test."""

import os
import signal
import sys

from hypothesis import HealthCheck, settings

if sys.platform != "win32":
    # The fixtures `page` and `show`, which open a page in a browser.
    pytest_plugins = ["browser"]
    # `.ci/wine` runs these.
    collect_ignore = ["test_windows.py"]

# The tests start many processes, and each would start a BLAS thread for every core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# Some tests interrupt a command. A background job ignores SIGINT, and so would its children.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Hypothesis tries the same examples on every run, however slow the machine is.
settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")
