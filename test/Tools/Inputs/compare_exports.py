"""compare_exports.py FOLDER PROGRAM...: fails unless all export the same."""

import subprocess
import sys


def read_exports(path):
    listing = subprocess.check_output(
        ["llvm-nm", "--dynamic", "--defined-only", "--just-symbol-name", path],
        text=True)
    # The linker adds what a program shares with the system's libraries.
    return {name for name in listing.split()
            if any(part in name for part in
                   ("mlir", "llvm", "3ir3", "3nir", "6adreno"))}


sets = [read_exports(f"{sys.argv[1]}/{name}") for name in sys.argv[2:]]
common = set.intersection(*sets)
others = sorted(set.union(*sets) - common)
print(f"{len(common)} symbols in common, {len(others)} not", *others[:20],
      sep="\n")
sys.exit(bool(others))
