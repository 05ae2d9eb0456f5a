#!python
"""The `pixkiln` command of a self-contained wheel. It starts the program that lies in the package."""

import importlib.machinery
import os
import signal
import sys

package = importlib.machinery.PathFinder.find_spec("pixkiln")
if package is None or package.origin is None:
    sys.exit(f"pixkiln: {sys.executable} cannot find the pixkiln package; install it again")
folder = os.path.dirname(package.origin)
# Python ignores this signal, and the program would inherit that.
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
# The program must see the name that it was called by, which may be enblend or enfuse.
called = os.path.join(folder, os.path.basename(sys.argv[0]))
os.execv(os.path.join(folder, "pixkiln"), [called, *sys.argv[1:]])
