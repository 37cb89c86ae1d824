"""find_untested.py MLIR_INCLUDE_DIR DIR TESTS: lists passes without a test.

A pass's own test is one that runs it in ir3-opt before any other pass, and
that checks what comes out. It bears the pass's name, with or without the
dialect, unless NAMED_OTHERWISE says what it is called.
"""

import re
import sys
from pathlib import Path

from run_examples import read_passes

NAMED_OTHERWISE = {
    "convert-nir-to-amdgpu": "amdgpu",
    "convert-nir-to-ir3": "alu",
    "convert-nir-to-bifrost": "alu",
    "convert-nir-to-llvm": "arithmetic",
    "convert-spirv-to-nir": "convert",
    "nir-lower": "alu",
    "nir-lower-geometry": "geometry",
    "nir-lower-is-helper": "is-helper",
    "nir-lower-memory": "memory",
}

passes = [record["argument"] for record in read_passes(*sys.argv[1:3])]
tested = set()
for path in Path(sys.argv[3]).rglob("*"):
    if path.suffix not in (".mlir", ".test") or "Inputs" in path.parts:
        continue
    text = re.sub(r"\\\n.*?RUN:", "", path.read_text(errors="replace"))
    if not re.search("FileCheck|--verify-diagnostics", text):
        continue
    for command in re.findall(r"RUN:.*?\bir3-opt ([^|\n]*)", text):
        flags = re.findall(r"--([\w-]+)", command)
        name = next((flag for flag in flags if flag in passes), "")
        if path.stem in (name, name.partition("-")[2],
                         NAMED_OTHERWISE.get(name)):
            tested.add(name)

untested = sorted(set(passes) - tested)
for name in untested:
    print(f"{name}: no test of its own")
print(f"{len(passes)} passes, {len(untested)} untested")
sys.exit(bool(untested))
