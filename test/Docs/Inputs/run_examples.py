"""run_examples.py MLIR_INCLUDE_DIR DIR [PASS...]: runs the passes' examples.

A description has an `mlir` block, the word "becomes" and a second block. The
pass runs on the first, with any `option=value` that the text shows, and the
second must then appear in its output: line by line and in order, whatever the
values are called. `...` stands for anything. If there is none, an op that only
the first block has must have become rarer. Instead of all this, a single block
may have a comment `// error: TEXT`.

A fragment is put in a function, or in an `ir3.shader` or `bifrost.shader` of
the phase that the pass takes. Values that it does not define become arguments
or inputs, except that `%zero`, `%one` and so on are constants. Its unused
results are kept alive. What else an example needs is in examples.ini.
"""

import configparser
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

NUMBERS = {name: number for number, name in enumerate(
    "zero one two three four five six seven eight nine ten eleven twelve"
    .split())} | {"sixteen": 16, "c31": 31}
PHASES = "selected materialized pinned allocated linear packed legal".split()
NAME = r"%\w+"
TOKEN = r'\.\.\.|[%^]\w+|"[^"]*"|\d+\.\d+(?:e[-+]\d+)?|[\w.]*\w|\S'


class Wrong(Exception):
    pass


def optimize(text, *flags):
    return subprocess.run(["ir3-opt", "--mlir-disable-threading", *flags],
                          input=text, capture_output=True, text=True)


def find_loose_ends(text):
    """The values that `text` only uses, and those that it leaves unused."""
    defined = re.findall(rf"({NAME})(?::\d+)? = ", text)
    arguments = re.findall(rf"({NAME}): ", text)
    names = re.findall(NAME, text)
    depth, unused = 0, []
    for line in text.splitlines():
        result = re.match(rf"\s*({NAME})(?::\d+)? = ", line)
        if result and depth == 0 and names.count(result[1]) == 1:
            unused.append(result[1])
        depth += line.count("{") - line.count("}")
    return [name for name in dict.fromkeys(names)
            if name not in defined + arguments], unused


def in_module(text, given):
    attributes = [form.format(given[key]) for key, form in (
        ("shader", "nir.shader = #nir.shader<{}>"),
        ("target", "ir3.target = {{{}}}")) if key in given]
    return f"module attributes {{{', '.join(attributes)}}} {{\n{text}\n}}"


def wrap_nir(body, given):
    """Learns the types of the loose ends from the parser's complaints."""
    free, unused = find_loose_ends(body)
    own_return = re.search(r"return .* : (.*)", body)
    types = dict.fromkeys(free + unused, "none")
    arguments = [name for name in free if name[1:] not in NUMBERS]
    while True:
        lines = []
        for name in free:
            if name not in arguments:
                kind = types[name].replace("none", "i64")
                number = NUMBERS[name[1:]]
                lines.append(f"{name} = nir.constant {number}"
                             f"{'.0' if kind[0] == 'f' else ''} : {kind}")
        results = own_return[1] if own_return else ", ".join(
            types[name] for name in unused)
        lines.append(body)
        if not own_return:
            lines.append(f"return {', '.join(unused)} : {results}"
                         if unused else "return")
        head = ", ".join(f"{name}: {types[name]}" for name in arguments)
        text = in_module(f"func.func @main({head}) -> ({results}) {{\n"
                         + "\n".join(lines) + "\n}", given)
        clash = re.search(rf"value '({NAME})' expects different type than "
                          r"prior uses: '(.*)' vs '(.*)'",
                          optimize(text).stderr)
        if not clash or types.get(clash[1]) != "none":
            return text, {name: f"%arg{index}"
                          for index, name in enumerate(arguments)}
        types[clash[1]] = clash[2 if clash[1] in free else 3]


def wrap_ir3(body, given, phase):
    free, unused = find_loose_ends(body)
    lines = []
    for index, name in enumerate(free):
        kind = re.search(name + r"\b(?::([\w.]+))?", body)[1] or "full"
        source = (f"imm {NUMBERS[name[1:]]}" if name[1:] in NUMBERS
                  else f"input attribute {index}")
        lines.append(f"{name} = ir3.{source} -> {kind}")
    known = {line.split()[0]: re.search("= (.* )->", line)[1] for line in lines}
    lines.append(body)
    for name in unused:
        kind = re.search(name + r"\b.*-> ([\w.]+)", body)[1]
        value = f"{name}:{kind}"
        lines.append(f"ir3.kill({value})" if kind[0] == "p"
                     else f"ir3.stl({value}, _, {value})")
    if "ir3.exit" not in body:
        lines.append("ir3.exit")
    head = f"ir3.shader {phase} info {{{given.get('record', '')}}} {{"
    return in_module("\n".join([head, *lines, "}"]), given), known


def wrap_bifrost(body, given, phase):
    free, unused = find_loose_ends(body)
    lines = []
    for index, name in enumerate(free):
        kind = re.search(name + r"\b(?::(\w+))?", body)[1] or "reg"
        fixed = f"r{index}" if kind == "reg" else kind
        source = (f"imm {NUMBERS[name[1:]]}" if name[1:] in NUMBERS
                  else f"preload {fixed} -> {kind}")
        lines.append(f"{name} = bifrost.{source}")
    known = {line.split()[0]: line.split("= ")[1].partition("->")[0]
             for line in lines}
    lines.append(body)
    for name in unused:
        if kind := re.search(name + r" = .*-> (\w+)", body):
            value = f"{name}:{kind[1]}"
            lines.append(f"bifrost.STORE.i32({value}, {value}) "
                         f"staging [{value}] <wls>")
    if "bifrost.exit" not in body:
        lines.append("bifrost.exit")
    head = f"bifrost.shader {phase} info {{{given.get('record', '')}}} main {{"
    return in_module("\n".join([head, *lines, "}"]), given), known


def complete(example, given, flags):
    """The module to run, and what its names are known to be."""
    body = "\n".join([given.get("before", ""),
                      example.replace("...", given.get("dots", "")),
                      given.get("after", "")])
    if re.match(r"\s*(spirv\.)?module|\s*\w+\.shader|\s*func.func", body):
        return (in_module(body, given) if "shader" in given else body), {}
    if "nir." in body or "func.call" in body:
        return wrap_nir(body, given)
    wrap = wrap_bifrost if "bifrost." in body else wrap_ir3
    for phase in PHASES:
        text, known = wrap(body, given, phase)
        wrong_phase = "requires a shader in phase|expected a phase|too early"
        if not re.search(wrong_phase, optimize(text, *flags).stderr):
            break
    return text, known


def split(text):
    def normalize(token):
        return str(float(token)) if re.match(r"\d+\.\d", token) else token
    lines = (re.findall(TOKEN, line.partition("//")[0])
             for line in text.replace(",\n", ",").splitlines())
    return [list(map(normalize, line)) for line in lines
            if line not in ([], ["..."])]


def match_line(pattern, line, names):
    """Yields each way to bind the pattern's names so that it is the line."""
    if not pattern:
        if not line:
            yield names
    elif pattern[0] == "...":
        for skipped in range(len(line) + 1):
            yield from match_line(pattern[1:], line[skipped:], names)
    elif line and pattern[0][0] in "%^" and line[0][0] == pattern[0][0]:
        if names.get(pattern[0], line[0]) == line[0]:
            yield from match_line(pattern[1:], line[1:],
                                  names | {pattern[0]: line[0]})
    elif line and pattern[0] == line[0]:
        yield from match_line(pattern[1:], line[1:], names)


def match(patterns, lines, names):
    if not patterns:
        yield names
        return
    for index, line in enumerate(lines):
        for bound in match_line(patterns[0], line, names):
            yield from match(patterns[1:], lines[index + 1:], bound)


def shows(output, original, example, outcome, known):
    def count_ops(text, op):
        text = text.replace(" call @", " func.call @")
        return re.findall(r"\b\w+\.[\w.]+", text).count(op)
    for op in re.findall(r"^[^/\n]*?\b((?:nir|ir3|bifrost|func)\.[\w.]+)",
                         example, re.M):
        if op not in outcome and "..." not in outcome and (
                count_ops(output, op) >= count_ops(original, op) > 0):
            return False

    def agrees(name, value):
        if name[1:] in NUMBERS:
            return re.search(rf"{value} = (\w+\.imm |\S*constant[ (])"
                             rf"{NUMBERS[name[1:]]}\b", output)
        return (name not in known or known[name] == value
                or f"{value} = {known[name]}" in output)
    free = find_loose_ends(outcome)[0]
    return any(all(agrees(name, names[name]) for name in free if name in names)
               for names in match(split(outcome), split(output), {}))


def run_example(record, given, folder):
    description = record["description"]
    blocks = re.findall(r"```mlir\n(.*?)```", description, re.S)
    prose = re.sub(r"```.*?```", "", description, flags=re.S)
    options = re.findall(r"`([a-z][\w-]*=[^`]+)`", prose)
    # A block in another language is the file that the pass reads.
    if source := re.search(r"```(?!mlir)(\w+)\n(.*?)```", description, re.S):
        path = Path(folder, "example." + source[1])
        path.write_text(source[2])
        options.append(f"file={path}")
    flags = [f"--{record['argument']}={' '.join(options)}",
             *given.get("then", "").split()]

    error = blocks and re.search(r"// error: (.*)", blocks[0])
    if not error and (len(blocks) != 2 or "becomes" not in prose):
        raise Wrong("the example says neither what becomes of it nor an error")
    text, known = complete(re.sub("//.*", "", blocks[0]), given, flags)
    original, done = optimize(text), optimize(text, *flags)
    if error:
        if not re.search("error: .*" + re.escape(error[1]), done.stderr):
            raise Wrong(f"the error is not the one shown\n{done.stderr}")
        return
    if done.returncode:
        raise Wrong(f"the example fails\n{done.stderr}{text}")
    if not shows(done.stdout, original.stdout, *blocks, known):
        raise Wrong(f"the example becomes something else\n{done.stdout}")
    if shows(original.stdout, original.stdout, *blocks, known):
        raise Wrong("the example shows no change")


def read_passes(mlir, root):
    for path in sorted(Path(root).rglob("*Passes.td")):
        dump = json.loads(subprocess.check_output(
            ["llvm-tblgen", "--dump-json", "-I", mlir, "-I", root, path]))
        for name in dump["!instanceof"].get("PassBase", []):
            yield dump[name]


def main():
    settings = configparser.ConfigParser(interpolation=None)
    settings.read(Path(__file__).with_name("examples.ini"))
    built = optimize("", "--list-passes").stdout.split()
    count = wrong = 0
    for record in read_passes(*sys.argv[1:3]):
        name = record["argument"]
        if sys.argv[3:] and name not in sys.argv[3:]:
            continue
        if "--" + name not in built:
            print(f"{name}: not run, since this build lacks it")
            continue
        count += 1
        try:
            with tempfile.TemporaryDirectory() as folder:
                run_example(record, settings[name] if name in settings else {},
                            folder)
        except Wrong as reason:
            print(f"{name}: {reason}")
            wrong += 1
    print(f"{count} examples, {wrong} wrong")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
