"""Check that each report opens with the line that is marked PLANTED.

Usage: check_planted.py GPU...

It reads the fragment shaders of the current folder.
"""

import re
import subprocess
import sys
from pathlib import Path

passed = total = 0
for path in sorted(Path().glob("*.frag")):
    before, _, after = path.read_text().partition("// PLANTED: ")
    place = f"{path}:{len(before.splitlines())}:"
    for gpu in sys.argv[1:]:
        report = subprocess.check_output(
            ["ir3-translate", path, f"--gpu={gpu}", "--emit=report"],
            text=True)
        first = re.search(r"^  (\S+) .*\n    \|.*\n((?:    .*\n)*)", report,
                          re.M)
        total += 1
        if (first and first[1] == place
                and after.splitlines()[0] in " ".join(first[2].split())):
            passed += 1
        else:
            print(report, file=sys.stderr)
print(f"{passed} of {total}")
sys.exit(passed != total)
