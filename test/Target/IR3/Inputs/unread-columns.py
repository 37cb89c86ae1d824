"""Prints the columns of Adreno's GPU table that no code reads, and fails.

Usage: unread-columns.py ROOT

The rows set a column and the listing prints it. Neither counts as reading.
"""

import re
import sys
from pathlib import Path

root = Path(sys.argv[1])
header = (root / "include/ISA/GPU.h").read_text()
struct = re.search(r"^struct GPU \{.*?^\};", header, re.M | re.S)[0]
columns = re.findall(r"^  \w+ (\w+) = ", struct, re.M) + re.findall(
    r"^ADRENO_FEATURE\((\w+)", (root / "include/ISA/Features.def").read_text(),
    re.M)

read = set()
for path in [*root.glob("lib/**/*.cpp"), *root.glob("include/**/*.h")]:
    if path.name == "GPUTable.cpp" or re.search(
            "AMDGPU|Bifrost", str(path.relative_to(root))):
        continue
    read.update(re.findall(r"(?:gpu|GPU\(\))(?:\.|->)(\w+)\b(?! &?= )",
                           path.read_text()))
# The look-up by chip id lies beside the rows, and `member` is the macro's.
unread = set(columns) - read - {"chipId", "member"}
print(*sorted(unread), sep="\n")
sys.exit(bool(unread))
