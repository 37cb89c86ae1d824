"""Random statements, functions and whole shaders.

Each loop has a counter that nothing else writes. An invocation touches only its
own row of memory, apart from atomics that commute and exchanges between two
barriers. Each program uses a random subset of the types and features, so that
rare ones are dense in some programs rather than thin in all.
"""

import itertools
import random
from dataclasses import dataclass, replace
from typing import Callable, Container

from .expressions import Expressions, Scope, Spread, Variable, to_word
from .reals import Reals
from .script import DATA_WORDS, FRAME_SIDE, declare_environment
from .tree import (BOOL, FLOAT, HALF, INT, INT8, INT16, INT64, MEDIUM, UINT,
                   UINT8, UINT16, UINT64, UVEC4, Block, Node, Program)

# The chance that a program has each.
KIND_GROUPS = ((0.6, [FLOAT, FLOAT]), (0.3, [HALF]), (0.2, [MEDIUM]),
               (0.35, [UINT16, INT16]), (0.15, [UINT8, INT8]),
               (0.15, [UINT64, INT64]), (0.5, [UVEC4]), (0.2, 6 * [BOOL]))
NARROW = (HALF, UINT16, INT16, UINT8, INT8)
FEATURES = {"arrays": 0.4, "functions": 0.4, "memory": 0.5, "textures": 0.3,
            "subgroups": 0.3, "lockstep": 0.35, "switches": 0.5}
REALS_CHANCE = IDIOMS_CHANCE = 0.4
# The most times that one invocation runs a statement.
MAX_REPEATS = 60
# The smallest wave of any GPU. A workgroup that fits is one subgroup on all.
SUBGROUP_SIZE = 64
# Atomics commute if each total has one operation.
ATOMICS = ("Add", "Max", "Xor", "Or")


@dataclass(frozen=True)
class Place:
    """Where a statement stands."""

    scope: Scope
    # Forms that leave this place early.
    exits: tuple[str, ...]
    # Every invocation of the workgroup or quad gets here, together.
    lockstep: bool = False
    repeats: int = 1
    depth: int = 0

    def inside(self, uniform: bool) -> "Place":
        """The place under a condition. No exit may skip a lockstep statement
        for some invocations only."""
        if uniform or not self.lockstep:
            return replace(self, depth=self.depth + 1)
        return replace(self, depth=self.depth + 1, lockstep=False, exits=())


class Generator:
    def __init__(self, seed: int, lacks: Container[str]) -> None:
        self.rng = rng = random.Random(seed)
        self.lacks = lacks
        self.stage = ("fragment" if rng.random() < 0.3 or "compute" in lacks
                      else "compute")
        self.kinds = [UINT, UINT, UINT, INT, INT, BOOL]
        for chance, group in KIND_GROUPS:
            self.kinds += group if rng.random() < chance else []
        if "half_floats" in lacks:
            self.kinds = [kind for kind in self.kinds if kind not in NARROW]
        self.features = {name for name, chance in FEATURES.items()
                         if rng.random() < chance and name not in lacks}
        if "compute" in lacks:
            self.features.discard("memory")
        if self.stage == "fragment":
            self.features.discard("subgroups")
            # A helper lane cannot write memory, yet derivatives see its values.
            if "lockstep" in self.features:
                self.features.discard("memory")
        # Drawn apart, so that a seed without them keeps its program.
        if random.Random(f"idiom {seed}").random() < IDIOMS_CHANCE:
            self.features.add("idioms")
        self.reals = None
        if random.Random(f"reals {seed}").random() < REALS_CHANCE:
            self.reals = Reals(rng, "half_floats" not in lacks)
            self.kinds += 6 // len(self.reals.kinds) * self.reals.kinds
        self.expressions = Expressions(rng, self.stage, self.kinds,
                                       self.features, self.reals)
        self.numbers = itertools.count()
        self.functions: list[str] = []
        self.remaining = 0

    def name(self, prefix: str) -> str:
        return f"{prefix}{next(self.numbers)}"

    def expand(self, form: str, scope: Scope, *blocks: Node) -> Node:
        """A statement from a form, where each `@` is one of `blocks`."""
        node = self.expressions.expand(form, UINT, scope,
                                       self.rng.randint(1, 3))
        for block in blocks:
            node.template = node.template.replace("@", f"${len(node.parts)}", 1)
            node.parts.append(block)
        return node

    def declare(self, scope: Scope, count: int) -> tuple[list[Node], Scope]:
        rng = self.rng
        nodes = []
        for _ in range(count):
            kind = rng.choice(self.kinds)
            spread = Spread.STEADY if rng.random() < 0.25 else Spread.VARYING
            variable = Variable(self.name("v"), kind, spread)
            value = self.expressions.make_storable(kind, scope.within(spread),
                                                   rng.randint(0, 2))
            nodes.append(Node(f"{kind.name} {variable.name} = $0;", [value],
                              declares=variable.name))
            scope = scope.adding(variable)
        for _ in range(rng.randint(1, 2) if "arrays" in self.features else 0):
            node, variable = self.declare_array(scope)
            nodes.append(node)
            scope = scope.adding(variable)
        return nodes, scope

    def declare_array(self, scope: Scope) -> tuple[Node, Variable]:
        name, length = self.name("a"), self.rng.choice((2, 3, 5, 8, 17, 70))
        kind = self.rng.choice([kind for kind in self.kinds if not kind.limit])
        constant = self.rng.random() < 0.25
        if constant:
            values = ", ".join(kind.literal(self.expressions.number())
                               for _ in range(length))
            node = Node(f"const {kind.name} {name}[] = {{{values}}};")
        else:
            inner = scope.adding(Variable("i", UINT, writable=False))
            node = Node(f"{kind.name} {name}[{length}];\n"
                        f"for (uint i = 0u; i < {length}u; i++) {{\n"
                        f"{name}[i] = $0;\n}}",
                        [self.expressions.make_storable(kind, inner, 1)])
        node.declares = name
        spread = Spread.UNIFORM if constant else Spread.VARYING
        return node, Variable(name, kind, spread, length, not constant)

    def block(self, place: Place, most: int = 4) -> Block:
        count = self.rng.randint(1, most)
        return Block([self.statement(place) for _ in range(count)])

    def statement(self, place: Place) -> Node:
        self.remaining -= 1
        nests = self.remaining > 0 and place.depth < 5
        choices: dict[Callable[[Place], Node], float] = {
            self.assignment: 8,
            self.observation: 1.5,
            self.rotation: 1,
            self.selection: 3 * nests,
            self.switch: nests and "switches" in self.features,
            self.loop: 2.5 * (nests and place.repeats * 2 <= MAX_REPEATS),
            self.exit: 2 * bool(place.exits and place.depth),
            self.call: bool(self.functions) and place.repeats <= 6,
            self.access: 2.5 * ("memory" in self.features),
            self.exchange: 2 * place.lockstep,
            self.idiom: 3 * ("idioms" in self.features and place.repeats <= 9)}
        return self.rng.choices(list(choices), list(choices.values()))[0](place)

    def choose_target(self, place: Place) -> Variable:
        return self.rng.choice([variable for variable in place.scope.variables
                                if variable.writable])

    def assignment(self, place: Place) -> Node:
        target = self.choose_target(place)
        scope = place.scope.within(target.spread)
        left = target.name
        if target.length:
            left += self.rng.choice((f"[#u % {target.length}u]",
                                     f"[{self.rng.randrange(target.length)}]"))
        kind = target.kind
        if kind == UVEC4 and self.rng.random() < 0.4:
            left += self.rng.choice((".y", ".w", "[#u & 3u]"))
            kind = UINT
        operator = self.rng.choice(("=", "+=", "^=")) if kind.bits else "="
        return self.expand(f"{left} {operator} @;", scope,
                           self.expressions.make_storable(
                               kind, scope, self.rng.randint(1, 3)))

    def observation(self, place: Place) -> Node:
        kind = self.rng.choice(self.kinds)
        return Node(f"hash = hash * 31u + {to_word('$0', kind)};",
                    [self.expressions.make(kind, place.scope, 1)])

    def rotation(self, place: Place) -> Node:
        """Permutes variables, which makes cycles of copies in a loop."""
        first = self.choose_target(place)
        names = [v.name for v in place.scope.variables
                 if replace(v, name=first.name) == first]
        names = self.rng.sample(names, min(len(names), self.rng.randint(2, 4)))
        if len(names) < 2 or first.length:
            return self.assignment(place)
        moves = [f"{left} = {right};"
                 for left, right in zip(names, names[1:] + ["held"])]
        return Node(f"{{ {first.kind.name} held = {names[0]}; "
                    f"{' '.join(moves)} }}")

    def choose_condition(self, place: Place) -> tuple[Scope, Place]:
        """What a condition may read, and the place that it controls."""
        spread = self.rng.choices(list(Spread),
                                  (5 if place.lockstep else 1, 1, 4))[0]
        return (place.scope.within(spread),
                place.inside(spread == Spread.UNIFORM))

    def selection(self, place: Place) -> Node:
        scope, inner = self.choose_condition(place)
        if self.rng.random() < 0.5:
            return self.expand("if (#b) {\n@\n}", scope, self.block(inner))
        return self.expand("if (#b) {\n@\n} else {\n@\n}", scope,
                           self.block(inner), self.block(inner))

    def switch(self, place: Place) -> Node:
        scope, inner = self.choose_condition(place)
        if "break;" not in inner.exits:
            inner = replace(inner, exits=inner.exits + ("break;",))
        labels = [f"case {value}u" for value
                  in self.rng.sample(range(6), self.rng.randint(1, 4))]
        if self.rng.random() < 0.7:
            labels.insert(self.rng.randint(0, len(labels)), "default")
        cases = "".join(
            f"{label}: {{\n@\n{self.rng.choice(('', 'break;', 'break;'))}\n}}\n"
            for label in labels)
        return self.expand(f"switch (#u % 6u) {{\n{cases}}}", scope,
                           *(self.block(inner, 2) for _ in labels))

    def loop(self, place: Place) -> Node:
        scope, inner = self.choose_condition(place)
        i = self.name("i")
        trips = self.rng.randint(2, min(9, MAX_REPEATS // place.repeats))
        form = self.rng.choice((
            f"for (uint {i} = 0u; {i} < {trips}u; {i}++) {{\n@\n}}",
            f"for (uint {i} = 0u; {i} < #u % {trips + 1}u; {i}++) {{\n@\n}}",
            f"for (uint {i} = #u % {trips + 1}u; {i} > 0u; {i}--) {{\n@\n}}",
            f"for (uint {i} = #u & 3u; {i} < {3 * trips}u; {i} += 3u) {{\n"
            "@\n}",
            f"for (uint {i} = 0u;;) {{\nif ({i}++ == {trips}u || #b) break;\n"
            "@\n}",
            f"{{\nuint {i} = 0u;\ndo {{\n@\n}} while (++{i} < {trips}u && #b);"
            "\n}"))
        operands: list[Node] = []
        if self.reals and self.rng.random() < 0.3:
            form, operands = self.step_real(self.reals, scope, i, trips)
        counter = Variable(i, UINT, writable=False, spread=(
            Spread.UNIFORM if inner.lockstep else Spread.STEADY))
        outer = tuple(form for form in inner.exits
                      if form not in ("break;", "continue;"))
        inner = replace(inner, scope=inner.scope.adding(counter),
                        exits=outer + 2 * ("break;", "continue;"),
                        repeats=inner.repeats * trips)
        return self.expand(form, scope, *operands, self.block(inner, 5))

    def step_real(self, reals: Reals, scope: Scope, i: str,
                  trips: int) -> tuple[str, list[Node]]:
        """The form of a loop that a float ends, unless its counter does first,
        with the float's start, step and limit."""
        kind, t = self.rng.choice(reals.kinds), self.name("t")
        test = self.rng.choice((f"{t} ? {t}end", f"!({t} ? {t}end)"))
        form = (f"{{\n{kind.name} {t} = @, {t}step = @, {t}end = @;\n"
                f"for (uint {i} = 0u;; {t} = addW({t}, {t}step)) {{\n"
                f"if ({test}) break;\nif ({i}++ == {trips}u) break;\n@\n}}\n"
                f"hash = hash * 31u + bitsW({t});\n}}")
        return reals.spell(form, kind), [
            self.expressions.make_storable(kind, scope, self.rng.randint(0, 1))
            for _ in range(3)]

    def exit(self, place: Place) -> Node:
        scope = place.scope.within(
            Spread.UNIFORM if place.lockstep else Spread.VARYING)
        form = self.rng.choice(place.exits)
        # Leaving the shader often would hide what follows.
        rare = "#u % 7u == 3u" if "finish" in form or form == "discard;" else ""
        before = (self.block(place.inside(True), 2)
                  if self.rng.random() < 0.4 else Block([]))
        return self.expand(f"if ({rare or '#b'}) {{\n@\n{form}\n}}", scope,
                           before)

    def choose_word(self, place: Place) -> str:
        return self.rng.choice([
            v.name for v in place.scope.variables
            if v == Variable(v.name, UINT)])

    def call(self, place: Place) -> Node:
        function = self.rng.choice(self.functions)
        return self.expand(
            f"{{ uint result = {function}(#u, {self.choose_word(place)}); "
            f"{self.choose_word(place)} ^= result; }}", place.scope)

    def access(self, place: Place) -> Node:
        word, total = self.choose_word(place), self.rng.randrange(len(ATOMICS))
        index = self.rng.choice(("#u % 3u", "0", "1", "2"))
        homes = ["rows[ID].words"]
        if self.stage == "compute":
            homes.append("own[gl_LocalInvocationIndex]")
        cell = f"{self.rng.choice(homes)}[{index}]"
        return self.expand(self.rng.choice((
            f"{cell} = #u;", f"{cell} += #u;", f"{word} += {cell};",
            f"{word} = {cell};", "rows[ID].quad = #v;",
            "rows[ID].quad.yz += #v.xw;", f"{word} ^= fold(rows[ID].quad);",
            f"{word} = atomicAdd({cell}, #u);",
            f"{word} = atomicCompSwap({cell}, #u & 1u, #u);",
            f"atomic{ATOMICS[total]}(totals[{total}], #u);")), place.scope)

    def idiom(self, place: Place) -> Node:
        """A shape that a pass on loops or branches looks for. Its reads end at
        the end of what they read, so one that runs too early is outside."""
        rng, w = self.rng, self.choose_word(place)
        reads = ["inputs[n]", "inputs[inputs[n] & 63u] + inputs[63u - n]"]
        if "textures" in self.features:
            reads.append("texelFetch(picture, ivec2(n & 7u, n >> 3), 0).y")
        read = rng.choice(reads)
        step = rng.choice((
            f"{w} = {w} * 3u + {read};",
            f"{w} += {read};\nif ({w} % 5u == 0u) break;",
            f"if (pushed.x > pushed.y) hash = hash * 3u + {w} / (n + 1u);\n"
            f"{w} ^= {read};",
            f"{w} += {read};" + 8 * f"\n{w} = {w} * 5u ^ ({w} >> 7) + n;"))
        if "memory" in self.features and self.stage == "compute":
            step = rng.choice((
                step, f"own[gl_LocalInvocationIndex][1] += {read};\n{step}",
                "".join(f"own[gl_LocalInvocationIndex][{rng.randrange(3)}] += "
                        f"own[gl_LocalInvocationIndex][{cell}] + n;\n"
                        for cell in (2, 0, 1))))
        dear = "(p / (q | 1u) ^ p % (q | 2u))"
        other = rng.choice(("c", "!c", "p > q"))
        form = rng.choice((
            f"for (uint n = 64u - #u % 11u; n < 64u; n++) {{\n{step}\n}}",
            f"for (uint n = #u & 7u; n < 24u; n += 8u) {{\n{step}\n}}",
            f"for (uint n = 24u; n < 64u; n++) {{\n{step}\n}}",
            "uint n = 60u + #u % 6u;\n"
            + 3 * f"if (n < 64u) {w} += {read};\nn++;\n",
            f"uint p = #u, q = #u;\nbool c = #b;\nif (c) {w} += {dear};\n"
            f"hash += {w};\nif ({other}) {w} ^= {dear} + K;\n"
            f"if (c) hash += {dear} * K;",
            f"uint p = #u, q = #u;\nif (#b) {w} = {dear} + p;\n"
            f"else {w} = {dear} + q;",
            "uint p = #u % 9u - 4u, q = #u % 9u - 4u;\n"
            f"if (p + {rng.randint(1, 4)}u {rng.choice(('<', '<='))} q) "
            f"{w}++;\nelse if (p < q) for (uint n = 0u; n < q - p; n++) {{\n"
            f"{w} = {w} * 3u + n;\n}}",
            f"uvec4 copy[16] = uniforms;\n{w} += copy[#u & 15u][#u & 3u];",
            "uint few[3] = {1u, 2u, 3u}, count = min(#u, #u) % 4u;\n"
            f"for (uint n = 0u; n < count; n++) {{\nfew[n] += {read};\n}}\n"
            f"{w} += few[0] + (few[1] ^ 3u * few[2]);",
            "uint many[72], p = #u & 3u, q = #u & 3u;\n"
            "for (uint n = 0u; n < 72u; n++) {\nmany[n] = n * K;\n}\n"
            + 2 * f"{w} += many[p];\nmany[q] = {w};\nhash += many[p + 1u];\n"
                  "p ^= q;\n"))
        return self.expand(f"{{\n{form}\n}}", place.scope)

    def exchange(self, place: Place) -> Node:
        """Takes a value from another invocation."""
        word = self.choose_word(place)
        if self.stage == "fragment":
            forms = [f"{word} += uint(whole(dFd{axis}Fine(float(#u & 255u))));"
                     for axis in "xy"]
            if "demote" not in self.lacks:
                forms.append("if (#u % 7u == 3u) demote;")
        else:
            forms = ["tile[gl_LocalInvocationIndex] = #u;\nbarrier();\n"
                     f"{word} += tile[#u % SIZE];\nbarrier();"]
        if "subgroups" in self.features:
            forms += [f"{word} += subgroup{call};" for call in (
                "Shuffle(#u, #u % SIZE)", "ShuffleXor(#u, 3u)",
                "Broadcast(#u, 2u)", "ClusteredAdd(#u, 4u)")]
        return self.expand(self.rng.choice(forms), place.scope)

    def body(self, place: Place, variables: int, statements: int) -> list[Node]:
        nodes, scope = self.declare(place.scope, variables)
        self.remaining = statements
        while self.remaining > 0:
            nodes.append(self.statement(replace(place, scope=scope)))
        for variable in scope.variables[len(place.scope.variables):]:
            if self.rng.random() < 0.85:
                value = variable.name + (f"[hash % {variable.length}u]"
                                         if variable.length else "")
                nodes.append(Node(
                    f"hash = hash * 31u + {to_word(value, variable.kind)};"))
        return nodes

    def function(self) -> Node:
        name = self.name("f")
        scope = Scope((Variable("given", UINT), Variable("changed", UINT)))
        place = Place(scope, ("return #u;",), repeats=6)
        body = Block(self.body(place, self.rng.randint(0, 3), 6))
        self.functions.append(name)
        return Node(f"uint {name}(uint given, inout uint changed) {{\n$0\n"
                    "return given;\n}", [body], declares=name)

    def program(self) -> Program:
        rng = self.rng
        functions = [self.function() for _ in range(
            rng.randint(1, 3) if "functions" in self.features else 0)]
        lockstep = "lockstep" in self.features
        exits = ["finish();\nreturn;"]
        exits += ["discard;"] if self.stage == "fragment" else []
        place = Place(Scope((Variable("x", UINT), Variable("y", UINT))),
                      tuple(exits), lockstep)
        variables = rng.choices((3, 8, 20, 60, 220), (6, 8, 4, 1, 0.4))[0]
        body = self.body(place, variables, rng.choice((6, 15, 30, 60)))

        size, groups = FRAME_SIDE ** 2, 1
        if self.stage == "compute":
            sizes = [4, 4, 8, 20, 32, SUBGROUP_SIZE]
            sizes += [] if "subgroups" in self.features else [96, 160]
            size, groups = rng.choice(sizes), rng.randint(1, 2)
        main = Node("void main() {\n$0\nfinish();\n}", [Block([
            Node("uint x = inputs[ID & 63u];", declares="x"),
            Node("uint y = ID;", declares="y"),
            *body, Node("hash = (hash * 31u + x) ^ y;")])])
        source = Block([*declare_environment(self.stage), *functions, main])
        data = [self.expressions.number() % (1 << 32)
                for _ in range(DATA_WORDS)]
        return Program(self.stage, source, size, groups, data,
                       self.reals.list_words() if self.reals else [],
                       self.reals.list_modes() if self.reals else [],
                       lacks_storage="compute" in self.lacks)


def generate(seed: int, lacks: Container[str] = ()) -> Program:
    """`lacks` holds the columns of the GPU table that may not be needed."""
    return Generator(seed, lacks).program()
