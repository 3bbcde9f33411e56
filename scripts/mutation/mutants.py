"""Finds the checks in a source file, and compiles the file with one of them taken out."""

import ast
import re
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from types import CodeType

#: A call of one of these, as a statement, does nothing but check.
CHECKER = re.compile(r"_?check_\w+|verify|decode|judge")
#: Each gives back its first argument once it has checked it.
READERS = {"uint", "flag", "blob", "text", "array"}

#: A node, what replaces it, and what that takes out.
Change = tuple[ast.AST, ast.AST, str]


@dataclass(frozen=True)
class Mutant:
    path: Path
    function: str
    #: Where an exception passes when the check refuses something.
    lines: range
    removed: str
    code: CodeType

    def __str__(self) -> str:
        return f"{self.path.parent.name}/{self.path.name} {self.function}: {self.removed}"


def _name(call: ast.Call) -> str:
    return ast.unparse(call.func).rpartition(".")[2]


def _without(node: ast.AST, field: str, index: int) -> ast.AST:
    changed, items = copy(node), getattr(node, field)
    setattr(changed, field, items[:index] + items[index + 1 :])
    return changed.values[0] if field == "values" and len(items) == 2 else changed


def _weaker(test: ast.AST, refuses_if: bool = True) -> Iterator[Change]:
    """Each way to make a condition refuse less, by leaving out one of its parts."""
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            yield from _weaker(operand, not refuses_if)
        case ast.BoolOp(op, values):
            for index, value in enumerate(values):
                if isinstance(op, ast.Or) == refuses_if:
                    yield test, _without(test, "values", index), ast.unparse(value)
                yield from _weaker(value, refuses_if)
        case ast.Call(ast.Name("any" | "all"), [ast.GeneratorExp(item, [loop])]):
            yield from _weaker(item, refuses_if)
            if isinstance(loop.iter, ast.Tuple):
                for index, part in enumerate(loop.iter.elts):
                    yield loop.iter, _without(loop.iter, "elts", index), f"for {ast.unparse(part)}"
        case ast.Compare(ast.Tuple() as left, [ast.NotEq() as op], [ast.Tuple() as right]):
            for index, part in enumerate(left.elts):
                ours, theirs = _without(left, "elts", index), _without(right, "elts", index)
                yield test, ast.Compare(ours, [op], [theirs]), f"comparing {ast.unparse(part)}"
        case ast.Compare(low, [first, second], [middle, high]) if not refuses_if:
            lower = ast.Compare(low, [first], [middle])
            upper = ast.Compare(middle, [second], [high])
            yield test, lower, ast.unparse(upper)
            yield test, upper, ast.unparse(lower)


def _changes(node: ast.AST) -> Iterator[Change]:
    match node:
        case ast.If(test, [*_, ast.Raise(ast.Call())]):
            yield test, ast.Constant(False), f"if {ast.unparse(test)}"
            yield from _weaker(test)
        case ast.Return(ast.Constant(False) as answer):
            yield answer, ast.Constant(True), f"the refusal on line {node.lineno}"
        case ast.Expr(ast.Call() as call) if CHECKER.fullmatch(_name(call)):
            yield call, ast.Constant(None), ast.unparse(call)
        case ast.Call(ast.Attribute(ast.Name("Point" | "Scalar") as kind, "decode")):
            yield node.func, kind, ast.unparse(node)
        case ast.Call(ast.Name(reader), [value, *limits], keywords) if reader in READERS:
            yield node, value, ast.unparse(node)
            if (limits or keywords) and reader != "text":
                yield node, ast.Call(node.func, [value], []), f"the limit in {ast.unparse(node)}"


def _functions(scope: ast.AST, prefix: str = "") -> Iterator[tuple[str, ast.FunctionDef]]:
    for node in scope.body:
        if isinstance(node, ast.ClassDef):
            yield from _functions(node, f"{prefix}{node.name}.")
        elif isinstance(node, ast.FunctionDef):
            yield prefix + node.name, node


def _replaced(node, old: ast.AST, new: ast.AST):
    if node is old:
        return new
    if isinstance(node, list):
        return [_replaced(item, old, new) for item in node]
    if isinstance(node, ast.AST):
        node = copy(node)
        for field, value in ast.iter_fields(node):
            setattr(node, field, _replaced(value, old, new))
    return node


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def mutants_of(path: Path) -> Iterator[Mutant]:
    tree = ast.parse(path.read_text(encoding="utf-8"))
    for name, function in _functions(tree):
        for node in ast.walk(function):
            for old, new, removed in _changes(node):
                module = compile(ast.fix_missing_locations(_replaced(tree, old, new)), path, "exec")
                code = next(code for code in _codes(module) if code.co_qualname == name)
                yield Mutant(path, name, range(node.lineno, node.end_lineno + 1), removed, code)
