"""same_result.py FILE COMMENT COMMAND...

Runs COMMAND, with {} standing for FILE, and again for each way of saving FILE.
COMMENT starts a comment in the file's language, or is empty.
"""

import re
import subprocess
import sys
from pathlib import Path

path, comment, *command = sys.argv[1:]
text = Path(path).read_text("utf-8")
variants = {
    "CRLF": text.replace("\n", "\r\n").encode(),
    "a byte-order mark": text.encode("utf-8-sig"),
    "UTF-16": text.replace("\n", "\r\n").encode("utf-16"),
    "tabs": text.replace("  ", "\t").replace(", ", ",\t").encode(),
    "trailing spaces": text.replace("\n", " \t\n").encode(),
    "no final newline": text.rstrip().encode(),
    "blank lines": re.sub(r"(?<!\\)\n", "\n\n", text).encode(),
}
if comment:
    variants["a comment"] = f"{text}{comment} größe → 着色器".encode()


def run(name):
    return subprocess.check_output([w.replace("{}", name) for w in command])


expected = run(path)
assert expected, "the command prints nothing"
for description, contents in variants.items():
    print(description, flush=True)
    Path("saved " + path).write_bytes(contents)
    assert run("saved " + path) == expected, "the result differs"
