"""Small questions about syntax trees."""

import ast
import re
from collections.abc import Iterable, Iterator

from kb.releases.wordings import GAP

Function = ast.FunctionDef | ast.AsyncFunctionDef
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)

_BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")
_COMPOUND = frozenset(
    kind for kind in ast.stmt.__subclasses__() if set(kind._fields) & set(_BLOCKS)
)
_PATH = re.compile(r"[\w.:]{1,120}")
_NAME = re.compile(r"[^\W\d]\w*")
_KEY = re.compile(r"[\w.-]{1,120}")
_BRACES = re.compile(r"\{[^{}]*\}")
_PERCENT = re.compile(r"%(?:\(\w+\))?[-+#0-9.]*[a-zA-Z]")


def statements(body: Iterable[ast.stmt], *, deep: bool = True) -> Iterator[ast.stmt]:
    """Unlike `ast.walk`, it enters no expression. Unless `deep`, it gives only the children."""
    for node in body:
        if deep:
            yield node
        if type(node) in _COMPOUND and not isinstance(node, ast.ClassDef):
            children = [
                statement
                for block in _BLOCKS
                for child in getattr(node, block, ())
                for statement in ([child] if isinstance(child, ast.stmt) else child.body)
            ]
            yield from statements(children) if deep else children


def dotted(node: ast.expr) -> str:
    """`a.b`, `a()` or, for `a[T]`, `a`; empty for anything else."""
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute):
        return f"{dotted(node.value)}.{node.attr}"
    if isinstance(node, ast.Call):
        return f"{dotted(node.func)}()"
    return dotted(node.value) if isinstance(node, ast.Subscript) else ""


def last_name(node: ast.expr) -> str:
    return dotted(node).rpartition(".")[2].replace("()", "")


def bound_names(target: ast.expr) -> list[str]:
    if isinstance(target, ast.Tuple | ast.List):
        return [name for each in target.elts for name in bound_names(each)]
    return [target.id] if isinstance(target, ast.Name) else []


def names_in_strings(*nodes: ast.AST) -> str:
    """The names in those strings that are a name or a dotted path, and so no prose."""
    strings = (
        each.value
        for node in nodes
        for each in ast.walk(node)
        if isinstance(each, ast.Constant) and isinstance(each.value, str)
    )
    found = {name for each in strings if _PATH.fullmatch(each) for name in _NAME.findall(each)}
    return " ".join(sorted(found))


def table_keys(node: ast.expr) -> str:
    return " ".join(
        each.value
        for each in _keys(node)
        if isinstance(each, ast.Constant)
        and isinstance(each.value, str)
        and _KEY.fullmatch(each.value)
    )


def _keys(node: ast.expr) -> Iterator[ast.expr]:
    if isinstance(node, ast.Dict):
        yield from filter(None, node.keys)
    elif isinstance(node, ast.List):
        yield from (each.elts[0] for each in node.elts if isinstance(each, ast.Tuple) and each.elts)
    elif isinstance(node, ast.Call):
        for each in (*node.args, *(keyword.value for keyword in node.keywords)):
            yield from _keys(each)


def template_of(node: ast.expr) -> str:
    """A message's text, with a gap wherever the program fills something in."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    if isinstance(node, ast.JoinedStr):
        return "".join(map(template_of, node.values))
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        return template_of(node.left) + template_of(node.right)
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mod):
        return _PERCENT.sub(GAP, template_of(node.left))
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        return _BRACES.sub(GAP, template_of(node.func.value)) if node.func.attr == "format" else GAP
    return GAP
