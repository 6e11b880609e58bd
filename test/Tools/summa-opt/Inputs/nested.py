"""Prints MLIR text that repeats one construct: nested.py KIND COUNT."""

import sys


def attribute(text):
    return f"module attributes {{test.value = {text}}} {{}}"


def aliases(n):
    chain = [f"#a{i + 1} // the next level\n = [#a{i}]" for i in range(n)]
    return "\n".join(["#a0 = 0", *chain, attribute(f"#a{n}")])


def affine_op(n):
    load = f"affine.load %m[{'%i + ' * n}0] : memref<?xf32>"
    return f"func.func @f(%m: memref<?xf32>, %i: index) {{ %0 = {load} return }}"


def shallow(n):
    """Much that looks like nesting, and is not."""
    text = '"' + '\\"([{<' * n + '"'
    constraints = ", ".join(f"d0 + {i} >= 0, d0 - {i} <= 9" for i in range(n))
    items = ["#alias", text, "() -> ()", "-1", f"affine_set<(d0) : ({constraints})>"]
    items += ["#alias", "(i1) -> tensor<?xf32>"] * n
    module = f'"builtin.module"() ({{^bb0:}}) {{test.value = [{", ".join(items)}]}} : () -> ()'
    return f"// {'([{<' * n}\n#alias = [[1]]\n{module}"


KINDS = {
    "regions": lambda n: "module {" * n + "}" * n,
    "arrays": lambda n: attribute("[" * n + "]" * n),
    "types": lambda n: attribute("tuple<" * n + ">" * n),
    "functions": lambda n: attribute("() -> (" * n + ")" * n),
    "dense": lambda n: attribute(f"dense<{'[' * n}1{']' * n}> : tensor<{'1x' * n}i32>"),
    "locations": lambda n: "module {} loc(" + '"name"(' * n + "unknown" + ")" * (n + 1),
    "negations": lambda n: attribute(f"affine_map<(d0) -> ({'- ' * n}d0)>"),
    "quotients": lambda n: attribute(f"affine_map<(d0) -> (d0{' floordiv 2' * n})>"),
    "affine-op": affine_op,
    "aliases": aliases,
    "shallow": shallow,
    "unclosed": lambda n: "module {\n// -----\n" * n,
}

print(KINDS[sys.argv[1]](int(sys.argv[2])))
