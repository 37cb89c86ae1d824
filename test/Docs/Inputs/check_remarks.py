"""Try the examples of a page: each is a remark, then a diff of one line.

Usage: check_remarks.py PAGE SHADERS

The shader must give the remark, though its figures may differ. After the diff
it must not, and must take fewer cycles.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

EXAMPLE = re.compile(r"^(\S+):(\d+): (.*)\n```\n\n```diff\n-(.*)\n\+(.*)\n",
                     re.M)

Remarks = list[tuple[int, str]]


def drop_figures(message: str) -> str:
    return re.sub(r"(?<!line )\b\d+", "N", message)


def measure(stage: str, source: str) -> tuple[Remarks, int]:
    report = json.loads(subprocess.check_output(
        ["ir3-translate", "-", f"--stage={stage}", "--emit=json", "--source"],
        input=source, text=True))["report"]
    cost = report["cost"]
    return ([(remark.get("line", 0), drop_figures(remark["message"]))
             for remark in report["remarks"]],
            sum(cost["slots"].values()) + sum(cost["waits"].values()))


def main() -> None:
    page, shaders = map(Path, sys.argv[1:])
    for name, line, message, old, new in EXAMPLE.findall(page.read_text()):
        source, stage = (shaders / name).read_text(), name.split(".")[-1]
        remark = int(line), drop_figures(message)
        remarks, before = measure(stage, source)
        if remark not in remarks:
            sys.exit(f"{name} does not give {remark}, but {remarks}")
        remarks, after = measure(stage, source.replace(old, new))
        if remark in remarks or after >= before:
            sys.exit(f"{name} is not mended: {after} cycles, and {remarks}")
        print(f"{name}: from {before} to {after} cycles")


if __name__ == "__main__":
    main()
