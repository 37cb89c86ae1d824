"""Compare a page's table of defaults with the initializers of the ABI record.

Usage: check_defaults.py PAGE HEADER

The JSON writer leaves out a field that equals its initializer. The table must
list exactly the fields whose initializer is not 0 or false.
"""

import json
import re
import sys
from pathlib import Path

STRUCT = re.compile(r"^struct (\w+) \{\n(.*?)^\};", re.M | re.S)
FIELD = re.compile(r"^  ([\w:]+(?:<.*>)?) (\w+)(?: = (.*))?;$", re.M)


def to_json(initializer):
    if "::" in initializer:
        name = initializer.split("::")[-1]
        return re.sub(r"(?<=.)([A-Z])", r"-\1", name).lower()
    if initializer.startswith("0x"):
        return int(initializer, 16)
    return json.loads(initializer.replace("{", "[").replace("}", "]"))


def find_defaults(structs, name, prefix=""):
    for kind, key, initializer in FIELD.findall(structs[name]):
        element = re.sub(r"std::vector<(.*)>", r"\1", kind)
        if element in structs:
            yield from find_defaults(structs, element, f"{prefix}{key}.")
        elif initializer and (value := to_json(initializer)):
            yield prefix + key, value


def read_table(page):
    section = page.split("\n### Defaults\n")[1].split("\n#")[0]
    for keys, value in re.findall(r"^\| (`.*`) \| `(.*)` \|$", section, re.M):
        for key in re.findall(r"`(.*?)`", keys):
            yield key, json.loads(value)


def main():
    page, header = (Path(path).read_text() for path in sys.argv[1:])
    listed = dict(read_table(page))
    actual = dict(find_defaults(dict(STRUCT.findall(header)), "ProgramInfo"))
    wrong = [f"{key}: the page has {listed.get(key)}, "
             f"and the header {actual.get(key)}"
             for key in sorted(listed | actual)
             if listed.get(key) != actual.get(key)]
    if wrong:
        sys.exit("\n".join(wrong))
    print(len(actual), "defaults")


if __name__ == "__main__":
    main()
