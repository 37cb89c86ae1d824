"""Cuts a program down while it still shows a fault.

Larger cuts come first: runs of statements, then the statements around a block,
then expressions from the root down. Rounds repeat until none helps.
"""

from typing import Callable, Iterator

from .tree import Block, Node, Program, mentions


def list_simpler(node: Node) -> Iterator[Node]:
    """Yields what may stand in place of `node`."""
    if node.kind is None:
        for part in node.parts:
            # A jump would get another target.
            if isinstance(part, Block) and not node.declares and not mentions(
                    str(part), "(break|continue)"):
                yield part
        return
    literals = [node.kind.literal(value) for value in (0, 1)]
    if node.template in literals:
        return
    for literal in literals:
        yield Node(literal, [], node.kind, min(node.bound, 1))
    yield from (part for part in node.parts
                if part.kind == node.kind and part.bound <= node.bound)


class Shrinker:
    def __init__(self, program: Program, fails: Callable[[Program], bool],
                 trials: int) -> None:
        self.program = program
        self.fails = fails
        self.trials = trials
        self.shrunk = False

    def accepts(self) -> bool:
        if self.trials == 0:
            return False
        self.trials -= 1
        fails = self.fails(self.program)
        self.shrunk |= fails
        return fails

    def attempt(self, node: Node, parts: list[Node]) -> bool:
        old, node.parts = node.parts, parts
        if self.accepts():
            return True
        node.parts = old
        return False

    def list_parts(self, node: Node) -> list[Node]:
        if isinstance(node, Block):
            return [part for part, _ in node.live_parts()]
        return node.parts

    def drop_statements(self, node: Node) -> None:
        if isinstance(node, Block) and node is not self.program.source:
            statements = [part for part in node.parts if not part.declares]
            length = len(statements)
            while length:
                for start in reversed(range(0, len(statements), length)):
                    run = statements[start:start + length]
                    if self.attempt(node, [part for part in node.parts
                                           if part not in run]):
                        del statements[start:start + length]
                length = min(length // 2, len(statements))
        for part in self.list_parts(node):
            self.drop_statements(part)

    def simplify(self, node: Node) -> None:
        for part in reversed(self.list_parts(node)):
            if part not in self.list_parts(node):
                continue
            index = node.parts.index(part)
            while node is not self.program.source and any(
                    self.attempt(node, [*node.parts[:index], simpler,
                                        *node.parts[index + 1:]])
                    for simpler in list_simpler(node.parts[index])):
                pass
            self.simplify(node.parts[index])

    def reduce_dispatch(self) -> None:
        program = self.program
        for size in (4, 8, 32, program.size):
            old = program.size, program.groups
            if program.stage == "compute" and (size, 1) < old:
                program.size, program.groups = size, 1
                if not self.accepts():
                    program.size, program.groups = old


def shrink(program: Program, fails: Callable[[Program], bool],
           trials: int) -> None:
    """Changes `program` in place, and calls `fails` at most `trials` times."""
    shrinker = Shrinker(program, fails, trials)
    while True:
        shrinker.shrunk = False
        shrinker.drop_statements(program.source)
        shrinker.reduce_dispatch()
        shrinker.simplify(program.source)
        if not shrinker.shrunk:
            return
