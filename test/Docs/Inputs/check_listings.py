"""Check the listings of a page that start with a command in a comment.

The command must print the listing's lines in order, with others between them.
"""

import re
import subprocess
import sys
from pathlib import Path

page = Path(sys.argv[1]).read_text()
listings = re.findall(r"^// (ir3-.*?)\n(.*?)^```", page, re.M | re.S)
for command, listing in listings:
    output = subprocess.check_output(command.split(), text=True)
    rest = map(str.strip, output.splitlines())
    for line in listing.splitlines():
        if line.strip() not in rest:
            sys.exit(f"'{command}' does not print '{line}', but:\n{output}")
print(len(listings), "listings")
