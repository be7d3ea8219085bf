"""Mutation testing of the rule systems: python tools/mutate.py [--survivors] [SYSTEM ...]

Each mutant is one small change to one module. It is made in memory, in a forked process (so this needs POSIX), and
the fast tests that reach its statement are run until one fails. No file under src/ is written.

Strings are not mutated, nor are assertions, decorators, struct options, cache sizes and `zip(strict=True)`.
"""

import argparse
import ast
import copy
import gc
import itertools
import json
import os
import pickle
import runpy
import signal
import sys
import time
import tomllib
from collections import Counter
from functools import partial
from importlib import import_module
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import NamedTuple

import pytest

import bloodied

ROOT = Path(__file__).resolve().parents[1]
SYSTEMS, TESTS = ROOT / "src" / "bloodied" / "systems", ROOT / "tests"
EQUIVALENT = Path(__file__).with_name("equivalent_mutants.toml")
LAST_RUN = ROOT / ".pytest_cache" / "mutants.json"
TARGET = 95
CPU_SECONDS = 2
"""For one test. A mutant that takes longer is caught."""
ALSO = [TESTS / name for name in ("test_rule_details.py", "test_srd5.py", "test_srd5_rests.py", "test_unhealed.py")]
ALSO += [TESTS / "test_rosters_of_stat_blocks.py"]
BY_PYTEST = [TESTS / "systems" / "test_srd5_upgrades.py"]
"""Files that take fixtures or import a system. Each runs whole, as one slower test."""

PAIRS = [
    (ast.Lt, ast.LtE),
    (ast.Gt, ast.GtE),
    (ast.Eq, ast.NotEq),
    (ast.Is, ast.IsNot),
    (ast.In, ast.NotIn),
    (ast.Add, ast.Sub),
    (ast.Mult, ast.FloorDiv),
    (ast.And, ast.Or),
    ("min", "max"),
    ("any", "all"),
]
SWAPS = dict(PAIRS) | {b: a for a, b in PAIRS} | {ast.Div: ast.Mult, ast.Mod: ast.FloorDiv, ast.BitOr: ast.BitAnd}


class Mutant(NamedTuple):
    key: str
    """Its file, its function or field, and the change. There is no line number, so it outlasts edits elsewhere."""
    path: Path
    line: int
    statement: range
    tree: ast.Module
    place: tuple[ast.AST, str, int | None]
    new: ast.AST


def changed(node, **fields):
    node = copy.copy(node)
    vars(node).update(fields)
    return node


def but(items, at):
    return items[:at] + items[at + 1 :]


def variants(node, field):
    """Each thing to put in the place of a node."""
    if field in ("test", "ifs"):
        yield from (ast.Constant(True), ast.Constant(False))
    match node:
        case ast.Expr(value=ast.Call()):
            yield ast.Pass()
        case ast.Constant(value=bool()):
            yield ast.Constant(not node.value)
        case ast.Constant(value=int()):
            yield ast.Constant(node.value + 1)
        case ast.Compare(ops=ops):
            for at, op in enumerate(ops):
                yield changed(node, ops=[*ops[:at], SWAPS[type(op)](), *ops[at + 1 :]])
        case ast.BinOp(op=ast.BitOr()):  # Unions of types and of dicts.
            pass
        case ast.BinOp(op=op) | ast.AugAssign(op=op) if type(op) in SWAPS:
            yield changed(node, op=SWAPS[type(op)]())
        case ast.BoolOp(op=op, values=values):
            yield changed(node, op=SWAPS[type(op)]())
            for at in range(len(values)):
                yield changed(node, values=but(values, at)) if len(values) > 2 else values[1 - at]
        case ast.UnaryOp(op=ast.Not() | ast.USub()):
            yield node.operand
        case ast.Call(func=function, keywords=keywords):
            if getattr(function, "id", "") in SWAPS:
                yield changed(node, func=ast.Name(SWAPS[function.id], ast.Load()))
            for at, keyword in enumerate(keywords):
                if not exempt(keyword):
                    yield changed(node, keywords=but(keywords, at))


def exempt(node):
    return isinstance(node, ast.Assert) or (isinstance(node, ast.keyword) and node.arg in ("strict", "maxsize"))


def children(node):
    for field, value in ast.iter_fields(node):
        if field != "decorator_list" and not (field == "keywords" and isinstance(node, ast.ClassDef)):
            for at, child in enumerate(value) if isinstance(value, list) else [(None, value)]:
                if isinstance(child, ast.AST) and not exempt(child):
                    yield field, at, child


def describe(old, new):
    def short(node):
        text = ast.unparse(node)
        return text if len(text) <= 60 else text[:57] + "..."

    if isinstance(old, ast.Call) and len(getattr(new, "keywords", old.keywords)) < len(old.keywords):
        (dropped,) = (keyword for keyword in old.keywords if keyword not in new.keywords)
        return f"{short(old.func)} without {short(dropped)}"
    return f"{short(old)} => {short(new)}"


def mutants_of(path):
    tree, seen = ast.parse(path.read_text("utf-8")), Counter()

    def walk(parent, scope, statement):
        for field, at, node in children(parent):
            name, lines = scope, statement
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                name = (*scope, node.name)
            elif isinstance(node, ast.Assign | ast.AnnAssign) and isinstance(parent, ast.Module | ast.ClassDef):
                name = (*scope, ast.unparse(node.target if isinstance(node, ast.AnnAssign) else node.targets[0]))
            if isinstance(node, ast.stmt):
                end = max(node.lineno + 1, node.body[0].lineno) if hasattr(node, "body") else node.end_lineno + 1
                lines = range(node.lineno, end)
            for new in variants(node, field):
                key = f"{path.relative_to(SYSTEMS).as_posix()} {'.'.join(name)}: {describe(node, new)}"
                if isinstance(node, ast.Constant) and not isinstance(parent, ast.stmt | ast.arguments):
                    key += f" in {ast.unparse(parent)[:50].strip()}"
                seen[key] += 1
                key += f" #{seen[key]}" if seen[key] > 1 else ""
                yield Mutant(key, path, node.lineno, lines, tree, (parent, field, at), new)
            yield from walk(node, name, lines)

    return walk(tree, (), range(0))


def in_child(work):
    """The result of `work()` in a forked process, or None if that died."""
    read, write = os.pipe()
    if not (pid := os.fork()):
        try:
            with os.fdopen(write, "wb") as pipe:
                pickle.dump(work(), pipe)
        except Exception:
            sys.excepthook(*sys.exc_info())
        finally:
            os._exit(0)
    os.close(write)
    with os.fdopen(read, "rb") as pipe:
        answer = pipe.read()
    os.waitpid(pid, 0)
    return pickle.loads(answer) if answer else None


def run_by_pytest(path):
    assert pytest.main([str(path), "-x", "--assert=plain", "-p", "no:terminal", "-p", "no:cacheprovider"]) == 0


def collect():
    """The fast tests by name. Those in Python may be parametrized, but take no fixture and import no system."""
    scripts = sorted([*TESTS.glob("rules/*/*.txt"), *TESTS.glob("scripts/*/*.txt")])
    tests = {
        path.relative_to(TESTS).as_posix(): partial(bloodied.run_script, path.read_text("utf-8"), strict=True)
        for path in scripts
    }
    sys.path.insert(0, str(TESTS))
    for path in [*sorted(set(TESTS.glob("systems/test_*.py")) - set(BY_PYTEST)), *ALSO]:
        for name, test in runpy.run_path(str(path)).items():
            if name.startswith("test_"):
                axes = [cases(*mark.args) for mark in getattr(test, "pytestmark", ()) if mark.name == "parametrize"]
                for number, case in enumerate(itertools.product(*axes)):
                    tests[f"{path.name}::{name}[{number}]"] = partial(test, **dict(itertools.chain(*case)))
    if any(name.startswith("bloodied.systems.") for name in sys.modules):
        sys.exit("A test imports a system as it loads, so no mutant would reach it. Use system_named in the test.")
    return tests | {path.name: partial(run_by_pytest, path) for path in BY_PYTEST}


def cases(names, values):
    return [[(names, value)] if isinstance(names, str) else list(zip(names, value, strict=True)) for value in values]


def serve(codes):
    """Makes imports take these modules' code from memory."""
    original = SourceFileLoader.get_code
    SourceFileLoader.get_code = lambda loader, name: codes.get(loader.path) or original(loader, name)


def reach(test):
    """The lines of the systems that an unmutated test runs, imports included, and the modules that it needs."""
    lines, prefix = set(), str(SYSTEMS)

    def trace(frame, *_):
        if not frame.f_code.co_filename.startswith(prefix):
            return None
        lines.add((frame.f_code.co_filename, frame.f_lineno))
        return trace

    sys.settrace(trace)
    test()
    sys.settrace(None)
    return lines, [name for name in sys.modules if name.startswith("bloodied") and ".systems." not in name]


def first_failure(mutant, codes, tests):
    parent, field, at = mutant.place
    if at is None:
        setattr(parent, field, mutant.new)
    else:
        getattr(parent, field)[at] = mutant.new
    for node in ast.walk(mutant.new):
        if not hasattr(node, "lineno"):
            node.lineno, node.col_offset = mutant.line, 0
    codes[str(mutant.path)] = compile(mutant.tree, str(mutant.path), "exec")
    for name, test in tests:
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
        try:
            test()
        except BaseException:
            return name
    return ""


def try_all(system, mutants, codes, tests, reached, last):
    """For each mutant, the test that caught it, or "" if none did."""
    for other in packages():
        if other != system:
            import_module(f"bloodied.systems.{other}")
    gc.disable()
    signal.signal(signal.SIGPROF, lambda *_: sys.exit("Too slow."))
    order, results = list(tests), {}
    for mutant in mutants:
        lines = {(str(mutant.path), line) for line in mutant.statement}
        names = [name for name in order if not lines.isdisjoint(reached[name])]
        names.sort(key=lambda name: name != last.get(mutant.key))
        catcher = in_child(partial(first_failure, mutant, codes, [(name, tests[name]) for name in names]))
        if catcher is None:
            raise RuntimeError(f"The process died on {mutant.key}")
        if catcher:  # It is the likeliest to catch the next one too.
            order.remove(catcher)
            order.insert(0, catcher)
        results[mutant.key] = catcher
    return results


def packages():
    return sorted(path.parent.name for path in SYSTEMS.glob("*/__init__.py"))


def row(name, count):
    share = 100 * count["caught"] / (count["caught"] + count["survived"] or 1)
    figures = count.total(), count["caught"], count["equivalent"], count["survived"], f"{share:.1f}%"
    return f"{name:14}" + "".join(f"{figure:>12}" for figure in figures)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="*", metavar="SYSTEM", help="all, unless some are named")
    parser.add_argument("--survivors", action="store_true", help="trust the last run for the mutants that it caught")
    arguments, began = parser.parse_args(), time.monotonic()
    systems = [name.replace("-", "_") for name in arguments.systems] or packages()
    if not set(systems) <= set(packages()):
        parser.error(f"the systems are {', '.join(packages())}")
    if Path(bloodied.__file__).resolve().parent != SYSTEMS.parent:
        sys.exit("Install this checkout with pip install -e first.")
    labelled = {key for group in tomllib.loads(EQUIVALENT.read_text("utf-8"))["group"] for key in group["mutants"]}
    last = json.loads(LAST_RUN.read_text("utf-8")) if LAST_RUN.exists() else {}
    mutants = {name: [m for path in sorted(SYSTEMS.glob(f"{name}/*.py")) for m in mutants_of(path)] for name in systems}
    codes = {str(path): compile(path.read_text("utf-8"), str(path), "exec") for path in SYSTEMS.glob("*/*.py")}
    serve(codes)
    bloodied.system_ids()
    tests, reached = collect(), {}
    gc.freeze()
    for name, test in tests.items():
        reached[name], modules = in_child(partial(reach, test)) or sys.exit(f"{name} fails with no mutation.")
        for module in modules:
            import_module(module)

    counts, problems = {}, []
    for system, its in mutants.items():
        due = [mutant for mutant in its if not (arguments.survivors and last.get(mutant.key))]
        results = in_child(partial(try_all, system, due, codes, tests, reached, last))
        last |= sys.exit(f"The run of {system} broke off.") if results is None else results
        LAST_RUN.parent.mkdir(exist_ok=True)
        LAST_RUN.write_text(json.dumps(last), "utf-8")
        count = counts[system] = Counter()
        for mutant in its:
            outcome = "caught" if last[mutant.key] else "equivalent" if mutant.key in labelled else "survived"
            count[outcome] += 1
            if outcome == "survived":
                print(f"{mutant.key}  (line {mutant.line})", flush=True)
        uncaught = {mutant.key for mutant in its if not last[mutant.key]}
        problems += sorted(key for key in labelled - uncaught if key.startswith(f"{system}/"))

    total = sum(counts.values(), Counter())
    print(f"\n{'':14}" + "".join(f"{word:>12}" for word in ("mutants", "caught", "equivalent", "survivors", "share")))
    print(*(row(name.replace("_", "-"), count) for name, count in counts.items()), row("all", total), sep="\n")
    print(f"{len(tests)} tests, {time.monotonic() - began:.0f} s" + ", survivors only" * arguments.survivors)
    for key in problems:
        print(f"Listed as equivalent, but caught or gone: {key}")
    return bool(problems) or 100 * total["caught"] < TARGET * (total["caught"] + total["survived"])


if __name__ == "__main__":
    sys.exit(main())
