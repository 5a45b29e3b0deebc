"""Run Neural Workbench from a checkout; the installed `workbench` command does the same."""

import sys

from workbench.cli import main

if __name__ == "__main__":
    sys.exit(main())
