"""nest.py FORM DEPTH: prints input that nests DEPTH levels in one way."""

import json
import sys

form, depth = sys.argv[1], int(sys.argv[2])


def holding(attribute):
    return "module attributes {test.x = %s} {}" % attribute


def chain(name, first, wrap):
    return f"{name}0 = {first}\n" + "".join(
        f"{name}{i + 1} = {wrap % f'{name}{i}'}\n" for i in range(depth))


def message(method, **params):
    return json.dumps({"jsonrpc": "2.0", "method": method, "params": params})


def session():
    document = {"uri": "test:///a.mlir", "languageId": "mlir", "version": 1,
                "text": "\n\n" + "module {" * depth}
    texts = [
        '{"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": '
        '{"processId": 1, "rootPath": "", "capabilities": {}}}',
        "[" * depth,
        message("textDocument/didOpen", textDocument=document),
        '{"jsonrpc": "2.0", "id": 1, "method": "shutdown"}',
        message("exit")]
    return "".join(f"Content-Length: {len(t)}\r\n\r\n{t}" for t in texts)


print({
    "json": lambda: "[" * depth,
    "regions": lambda: "module {" * depth + "}" * depth,
    "ifs": lambda: "func.func @main() {\n%c = nir.undef : i1\n"
    + "nir.if %c {\n" * depth + "nir.yield\n} else {\nnir.yield\n}\n" * depth
    + "return\n}",
    "arrays": lambda: holding("[" * depth + "]" * depth),
    "types": lambda: holding("tuple<() -> " * depth + "i1" + ">" * depth),
    "aliases": lambda: chain("#a", "[]", "[%s]") + holding(f"#a{depth}"),
    "locations": lambda: chain("#l", "loc(unknown)", 'loc("a"(%s))')
    + f"module {{}} loc(#l{depth})",
    "signs": lambda: holding("affine_map<(d) -> (%s d)>" % ("- " * depth)),
    "quoted": lambda: "// " + "{" * depth + "\n"
    + holding('"\\"%s"' % ("[" * depth)),
    "lsp": session,
}[form]())
