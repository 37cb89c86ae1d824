"""A shader as a tree of GLSL templates.

Whatever makes an operation defined, such as the mask of a shift or the counter
of a loop, is in its template and not among its parts. So a part can be swapped
for another of its kind, or a statement dropped, and the results stay defined.
"""

import re
from dataclasses import dataclass, field
from typing import Optional


@dataclass(frozen=True)
class Kind:
    """A GLSL type."""

    name: str
    # Of an integer.
    bits: int = 0
    signed: bool = False
    # Of a float that is whole: the largest that an expression may reach.
    limit: int = 0
    # Of a float that may have any value.
    real_bits: int = 0

    def literal(self, value: int) -> str:
        if self == BOOL:
            return "true" if value % 2 else "false"
        if self.limit:
            return f"{value}.0hf" if self == HALF else f"{value}.0"
        if self.real_bits:
            return (HALF if self == REAL_HALF else FLOAT).literal(value % 1024)
        if self == UVEC4:
            return f"uvec4({UINT.literal(value)})"
        value %= 1 << self.bits
        suffix = "ul" if self.bits == 64 else "u"
        text = f"{value}{suffix}" if value < 256 else f"{value:#x}{suffix}"
        if self == INT and value < 256:
            return str(value)
        return text if self in (UINT, UINT64) else f"{self.name}({text})"


BOOL = Kind("bool")
UINT = Kind("uint", 32)
INT = Kind("int", 32, True)
UINT8 = Kind("uint8_t", 8)
INT8 = Kind("int8_t", 8, True)
UINT16 = Kind("uint16_t", 16)
INT16 = Kind("int16_t", 16, True)
UINT64 = Kind("uint64_t", 64)
INT64 = Kind("int64_t", 64, True)
FLOAT = Kind("float", limit=1 << 20)
HALF = Kind("float16_t", limit=1 << 9)
MEDIUM = Kind("mediump float", limit=1 << 9)
REAL = Kind("float", real_bits=32)
REAL_HALF = Kind("float16_t", real_bits=16)
UVEC4 = Kind("uvec4")


@dataclass(eq=False)
class Node:
    """An expression or a statement. `$N` in the template stands for a part."""

    template: str
    parts: list["Node"] = field(default_factory=list)
    # Set for expressions.
    kind: Optional[Kind] = None
    # A whole float is of at most this magnitude. A real one has at most this
    # many factors: see reals.py.
    bound: int = 0
    # A declaration is printed only if what follows it uses this name.
    declares: Optional[str] = None

    def __str__(self) -> str:
        return re.sub(r"\$(\d)", lambda match: str(self.parts[int(match[1])]),
                      self.template)


def mentions(text: str, name: str) -> bool:
    return re.search(rf"\b{name}\b", text) is not None


class Block(Node):
    """A sequence of declarations and statements."""

    def __init__(self, parts: list[Node]) -> None:
        super().__init__("", parts)

    def live_parts(self) -> list[tuple[Node, str]]:
        live = []
        words: set[str] = set()
        for part in reversed(self.parts):
            if part.declares is None or part.declares in words:
                text = str(part)
                words.update(re.findall(r"\w+", text))
                live.append((part, text))
        return live[::-1]

    def __str__(self) -> str:
        return "\n".join(text for _, text in self.live_parts())


def indent(text: str) -> str:
    lines = []
    depth = 0
    for line in filter(None, text.splitlines()):
        depth -= line.startswith("}")
        lines.append("  " * depth + line)
        depth += line.endswith("{")
    return "\n".join(lines)


@dataclass
class Program:
    stage: str
    source: Block
    # Invocations in a workgroup, and workgroups. A draw is 8 x 8 pixels.
    size: int
    groups: int
    # The contents of every input.
    data: list[int]
    reals: list[int]
    # Declarations of float controls.
    modes: list[str]
    # Its inputs are in uniform buffers, for a GPU that has no storage ones.
    lacks_storage: bool = False
