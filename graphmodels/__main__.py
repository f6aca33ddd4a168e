"""Run the command as ``python -m graphmodels``."""

import sys
from pathlib import Path

if __name__ == "__main__":
    # `python -m` looks for modules in the current folder first. A solution there that is called
    # queue.py would hide Python's own. So the folder is dropped, unless this package is in it.
    current_folder = Path.cwd()
    holds_this_package = current_folder == Path(__file__).parent.parent
    if not holds_this_package:
        sys.path[:] = [folder for folder in sys.path if folder != str(current_folder)]

    from graphmodels.cli import main

    main()
