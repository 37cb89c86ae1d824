"""Names what capabilities.md accepts and no executed shader declares.

Usage: executed-capabilities.py ROOT CACHE SCRIPT...

ir3-run compiles a shader only for a draw or a dispatch, so once the scripts
have passed, its cache of SPIR-V holds exactly the modules that ran.
"""

import pathlib
import re
import struct
import subprocess
import sys

MAGIC = struct.pack("<I", 0x07230203)
OP_EXTENSION, OP_CAPABILITY = 10, 17
GPU = "a750"


def declarations(entry):
    """The numbers of a module's capabilities and its extensions' names."""
    module = entry[entry.index(MAGIC):]
    place = 20
    while True:
        opcode, words = struct.unpack_from("<HH", module, place)
        operands = module[place + 4:place + 4 * words]
        if opcode == OP_CAPABILITY:
            yield struct.unpack("<I", operands)[0]
        elif opcode == OP_EXTENSION:
            yield operands.rstrip(b"\0").decode()
        else:
            return
        place += 4 * words


root, cache = map(pathlib.Path, sys.argv[1:3])
for script in sys.argv[3:]:
    subprocess.run(["ir3-run", script, f"--gpu={GPU}", "-O0",
                    f"--spirv-cache={cache}"], check=True)
declared = {item for entry in cache.glob("llvmcache-*")
            for item in declarations(entry.read_bytes())}

table = (root / "lib/Target/SPIRV/Features.cpp").read_text()
numbers = {name: int(number)
           for number, name in re.findall(r'\{(\d+),\s*"(\w+)"', table)}
missing = []
for line in (root / "docs/capabilities.md").read_text().splitlines():
    cells = [cell.strip() for cell in line.split("|")[1:-1]]
    if "yes" in cells:
        capability, extension = cells[:2]
        if (numbers[capability] if capability else extension) not in declared:
            missing.append(capability or extension)
for name in missing:
    print(f"no executed shader declares {name}")
sys.exit(bool(missing))
