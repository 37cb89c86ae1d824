"""Prints a line for each argument of an ABI record, and then the rest."""

import json
import sys

abi = json.load(sys.stdin)["abi"]
for argument in abi.pop("arguments"):
    print(argument["register"], argument["name"], argument.get("index", ""))
print(json.dumps(abi))
