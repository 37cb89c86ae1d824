"""check_descriptions.py MLIR_INCLUDE_DIR DIR: checks the records below DIR."""

import json
import subprocess
import sys
from pathlib import Path

mlir, root = sys.argv[1], Path(sys.argv[2])
records = {}
for path in [*root.rglob("Ops.td"), *root.rglob("NirLevelOps.td"),
             *root.rglob("*Passes.td")]:
    dump = json.loads(subprocess.check_output(
        ["llvm-tblgen", "--dump-json", "-I", mlir, "-I", root, path]))
    for kind in ("Op", "PassBase"):
        for name in dump["!instanceof"].get(kind, []):
            records[name, path] = dump[name]

incomplete = 0
for (name, _), record in sorted(records.items()):
    if not record["summary"].strip():
        print(f"{name}: no summary")
    elif "```" not in record["description"]:
        print(f"{name}: no example in the description")
    else:
        continue
    incomplete += 1
print(f"{len(records)} ops and passes, {incomplete} incomplete")
sys.exit(incomplete > 0)
