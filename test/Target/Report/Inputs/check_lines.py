"""Compile the GLSL of Amber scripts with and without debug information.

Usage: check_lines.py SCRATCH FOLDER [FLAGS of ir3-translate]

Fails unless both give the same code, and enough instructions have a line.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

REQUIRED_SHARE = 0.95
SHADER = re.compile(r"^SHADER (comp|vert|frag)\w+ (\w+) GLSL"
                    r"(?: TARGET_ENV spv(\S+))?\n(.*?)^END", re.M | re.S)


def compile_shader(source: Path, version: str, debug: list[str]) -> Any:
    module = source.with_suffix(".spv")
    subprocess.run(["glslangValidator", "--quiet", "-V", *debug, source,
                    "--target-env", f"spirv{version or '1.0'}", "-o", module],
                   check=True)
    return json.loads(subprocess.check_output(
        ["ir3-translate", str(module), "--emit=json", *sys.argv[3:],
         *(["--source"] if debug else [])]))


def is_nop(word: str) -> bool:
    bits = int(word, 16)
    return not (bits >> 61 or bits >> 55 & 15 or bits >> 49 & 1)


def main() -> int:
    scratch, folder = map(Path, sys.argv[1:3])
    scratch.mkdir(parents=True, exist_ok=True)
    total = located = differing = 0
    for script in sorted(folder.glob("*.amber")):
        for stage, name, version, text in SHADER.findall(script.read_text()):
            source = scratch / f"{script.stem}.{name}.{stage}"
            source.write_text(text)
            program = compile_shader(source, version, ["-g"])
            if program["code"] != compile_shader(source, version, [])["code"]:
                print(f"{source.name}: debug information changes the code")
                differing += 1
            for word, origin in zip(program["code"],
                                    program["report"]["origins"], strict=True):
                total += not is_nop(word)
                located += not is_nop(word) and "line" in origin
    print(f"{located} of {total} instructions have a line")
    return int(differing > 0 or located / total < REQUIRED_SHARE)


if __name__ == "__main__":
    sys.exit(main())
