#!python
"""The `pixkiln` command of a self-contained wheel. It starts the program that lies in the package."""

import importlib.machinery
import os
import signal
import sys

package = importlib.machinery.PathFinder.find_spec("pixkiln")
if package is None or package.origin is None:
    sys.exit(f"pixkiln: {sys.executable} cannot find the pixkiln package; install it again")
program = os.path.join(os.path.dirname(package.origin), "pixkiln")
# Python ignores this signal, and the program would inherit that.
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
os.execv(program, [program, *sys.argv[1:]])
