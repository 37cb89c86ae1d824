"""Runs the shaders of one precision and float control, and judges them."""

import argparse
import functools
import itertools
import math
import random
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterator, Sequence

from . import shapes
from .formats import Format
from .functions import Function
from .judge import Cases, Verdict
from .shader import Shader
from .variants import Controls, Precision

Words = tuple[int, ...]
# A row's number, and its result.
Outcome = tuple[int, Words]


class ToolError(Exception):
    pass


@dataclass(frozen=True)
class Call:
    """One row of one function, with some operands' words as constants."""

    cases: Cases
    index: int
    constants: tuple[int | None, ...] = ()


@dataclass
class Fault:
    """The first wrong result of a function in a trial, and how many more."""

    call: Call
    verdict: Verdict
    words: Words
    config: str
    rows: set[int] = field(default_factory=set)
    configs: dict[str, None] = field(default_factory=dict)


@functools.cache
def encode_rows(cases: Cases, stored: Format) -> list[list[int]]:
    return [shapes.encode(cases.function.operands, row, stored)
            for row in cases.rows]


@functools.cache
def format_table(table: tuple[Cases, ...], stored: Format) -> str:
    return "\n".join(
        " ".join(map(str, itertools.chain(*row)))
        for row in zip(*(encode_rows(cases, stored) for cases in table)))


def count_words(function: Function) -> int:
    return sum(shape.words for shape in function.results)


def run_tool(command: Sequence[str | Path], text: str) -> str:
    done = subprocess.run(command, input=text, capture_output=True, text=True,
                          errors="replace")
    if done.returncode:
        raise ToolError(done.stderr.strip() or f"exit status {done.returncode}")
    return done.stdout


class Trial:
    """Every function at one precision, under one float control."""

    def __init__(self, table: Sequence[Cases], precision: Precision,
                 controls: Controls, options: argparse.Namespace) -> None:
        self.table = tuple(table)
        self.precision = precision
        self.controls = controls
        self.options = options
        self.name = f"{precision.name} {controls.name}"
        self.counts = Counter[str]()
        self.errors: list[str] = []
        self.faults: dict[str, Fault] = {}
        self.verdicts: dict[Cases, dict[Outcome, Verdict | None]] = {
            cases: {} for cases in self.table}

    def build_shader(self) -> Shader:
        shader = Shader(self.precision, self.controls)
        for cases in self.table:
            shader.call(cases.function)
        return shader

    def get_words(self, call: Call) -> list[int]:
        return encode_rows(call.cases, self.precision.stored)[call.index]

    def get_script(self, calls: Sequence[Call]) -> str:
        """A script with one invocation, which makes each of `calls`."""
        shader, loaded = Shader(self.precision, self.controls), []
        for call in calls:
            shader.call(call.cases.function, call.constants)
            loaded += [word for word, constant in itertools.zip_longest(
                self.get_words(call), call.constants) if constant is None]
        return shader.get_script(" ".join(map(str, loaded)), 1)

    def draw_calls(self) -> Iterator[Call]:
        """In every second call, one of several operands is still loaded."""
        rng = random.Random(f"{self.name} {self.options.seed}")
        for cases, turn in itertools.product(self.table,
                                             range(self.options.constants)):
            call = Call(cases, rng.randrange(len(cases.rows)))
            operands = cases.function.operands
            loaded = rng.randrange(len(operands))
            is_loaded = [turn % 2 and len(operands) > 1 and at == loaded
                         for at, shape in enumerate(operands)
                         for _ in range(shape.words)]
            yield Call(cases, call.index, tuple(
                None if load else word
                for word, load in zip(self.get_words(call), is_loaded)))

    def execute(self, script: str, config: str, folder: Path) -> Words:
        dump = folder / "results"
        run_tool([self.options.bin / "ir3-run", "-", *shlex.split(config),
                  *shlex.split(self.options.flags), f"--dump=results={dump}",
                  f"--spirv-cache={folder}"], "#!amber\n" + script)
        return tuple(memoryview(dump.read_bytes()).cast("I"))

    def record(self, call: Call, verdict: Verdict, words: Words,
               config: str) -> None:
        name = call.cases.function.name + ".constants" * bool(call.constants)
        fault = self.faults.setdefault(name,
                                       Fault(call, verdict, words, config))
        fault.rows.add(call.index)
        fault.configs[config] = None
        self.counts["WRONG"] += 1

    def count(self, cases: Cases, indices: Sequence[int]) -> None:
        permits = cases.get_permits(self.precision, self.controls)
        skipped = sum([not any(permits[index]) for index in indices])
        self.counts.update(checked=len(indices) - skipped, skipped=skipped)
        self.counts[cases.function.name] += len(indices) - skipped

    def check_loaded(self, words: Words,
                     config: str) -> dict[Cases, list[Words]]:
        """Returns each function's results, by row."""
        stride, start, results = len(words) // self.options.rows, 0, {}
        for cases in self.table:
            end = start + count_words(cases.function)
            results[cases] = list(zip(*(words[column::stride]
                                        for column in range(start, end))))
            start, verdicts = end, self.verdicts[cases]
            for key in enumerate(results[cases]):
                if key not in verdicts:
                    verdicts[key] = cases.find_fault(*key, self.precision,
                                                     self.controls)
                if verdict := verdicts[key]:
                    self.record(Call(cases, key[0]), verdict, key[1], config)
            self.count(cases, range(self.options.rows))
        return results

    def compare(self, call: Call, folded: Words,
                loaded: Words) -> Verdict | None:
        """Every NaN is the same. Special values count only where kept."""
        values = [shapes.decode(call.cases.function.results, words,
                                self.precision.stored)
                  for words in (folded, loaded)]
        if not self.controls.keeps_specials and not all(map(
                math.isfinite, (*call.cases.rows[call.index], *values[1]))):
            return None
        self.counts["compared"] += 1
        for at, (x, y) in enumerate(zip(*values)):
            if repr(x) != repr(y):
                return Verdict(at, f"gives {x:.9g}, but {y:.9g} if the operands"
                               " are loaded")
        return None

    def check_constants(self, calls: Sequence[Call], words: Words,
                        loaded: dict[Cases, list[Words]], config: str) -> None:
        remaining = iter(words)
        for call in calls:
            cases, index = call.cases, call.index
            result = tuple(itertools.islice(remaining,
                                            count_words(cases.function)))
            verdict = cases.find_fault(index, result, self.precision,
                                       self.controls)
            if not verdict and self.controls.is_precise:
                verdict = self.compare(call, result, loaded[cases][index])
            if verdict:
                self.record(call, verdict, result, config)
            self.count(cases, (index,))

    def run(self, configs: Sequence[str]) -> "Trial":
        script = self.build_shader().get_script(
            format_table(self.table, self.precision.stored), self.options.rows)
        calls = list(self.draw_calls())
        with_constants = self.get_script(calls)
        with tempfile.TemporaryDirectory() as name:
            for config in configs:
                try:
                    loaded = self.check_loaded(
                        self.execute(script, config, Path(name)), config)
                    if calls:
                        self.check_constants(calls, self.execute(
                            with_constants, config, Path(name)), loaded, config)
                except ToolError as error:
                    self.errors.append(f"{config}: {error}")
        self.verdicts.clear()
        return self

    def write_fault(self, name: str, fault: Fault) -> None:
        call = fault.call
        row = ", ".join(f"{x:.9g}" for x in call.cases.rows[call.index])
        summary = f"{name}({row}) {fault.verdict.message}"
        path = (self.options.output
                / f"{name}-{self.name.replace(' ', '-')}.amber")
        print(f"WRONG {self.name}: {summary}\n  rows: {len(fault.rows)}; "
              f"{', '.join(fault.configs)}; {path}")
        word = min(fault.verdict.component, len(fault.words) - 1)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(
            f"#!amber\n# {summary}\n# Fails with: ir3-run {fault.config} "
            f"{self.options.flags}\n\n{self.get_script([call])}\n"
            "# This rules out only the wrong result that was seen.\n"
            f"EXPECT results IDX {4 * word} NE {fault.words[word]}\n")

    def report(self) -> None:
        print(f"{self.name}: {summarize(self.counts)}")
        for error in self.errors:
            print(f"FAILED {self.name}, {error}")
        for name, fault in self.faults.items():
            self.write_fault(name, fault)
        sys.stdout.flush()


def summarize(counts: Counter[str]) -> str:
    return (f"{counts['checked']} checked, {counts['skipped']} skipped as "
            f"undefined, {counts['compared']} compared with constants, "
            f"{counts['WRONG']} wrong")
