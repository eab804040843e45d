"""Has gdb print the C++ library's types, and adds `marchkit-backtrace`. Load it with `gdb -x`.

gdb loads GCC's printers when it meets libstdc++.so, and a static C++ runtime gives it no such cue.
This takes the printers that the host has for its own libstdc++.
"""

import glob
import importlib
import os
import sys

import gdb

sys.path += sorted(glob.glob("/usr/share/gcc*/python"), reverse=True)
try:
    importlib.import_module("libstdcxx.v6").register_libstdcxx_printers(None)
except ImportError:
    gdb.write("marchkit: this system lacks libstdc++'s printers. Install g++ or libstdc++.\n")

gdb.execute("source " + os.path.join(os.path.dirname(__file__), "../multi_cpu/gdb_variants.py"))
