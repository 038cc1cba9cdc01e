"""What a piece of Python source binds, accepts and raises, as a flat list of entries.

| Kind | Owner | Value |
|---|---|---|
| `defines`, `deletes` | a name | |
| `imports` | the name bound | `module:name`, or `module:` for a whole module |
| `star` | a module | |
| `typing-defines`, `typing-imports`, `typing-star` | the same, for type checkers alone | |
| `all` | | the names in `__all__`, or `*` if they cannot be read |
| `lazy`, `open`, `aliases` | | the module serves a table, or anything; it registers modules |
| `mentions` | a class, or none for the module | the names in its strings |
| `class`, `dataclass`, `forwards` | a class | |
| `base`, `opaque` | a class | a base; another way in which it may gain attributes |
| `attributes`, `annotated`, `fields` | a class | names |
| `signature` | a function or `Class.method` | its keywords, and `**` if it takes any |
| `raises` | the same | the exception's name and the wording |
| `keys` | a table | its keys |
"""

import ast
import re
from collections.abc import Iterable, Iterator

from kb.releases.indexing.syntax import (
    FUNCTIONS,
    Function,
    bound_names,
    dotted,
    last_name,
    names_in_strings,
    statements,
    table_keys,
    template_of,
)
from kb.releases.wordings import wording_of

Entry = tuple[str, str, str]

_CONSTRUCTORS = ("__init__", "__post_init__", "__new__")
_KEEPS_OLD_KEYWORD = re.compile(r"deprecat|rename", re.IGNORECASE)


def outline(body: Iterable[ast.stmt], prefix: str = "") -> Iterator[Entry]:
    for node in body:
        if isinstance(node, FUNCTIONS):
            yield f"{prefix}defines", node.name, ""
            yield from _function(node, node.name, "")
            if node.name == "__getattr__":
                yield "lazy" if _refuses_some(node) else "open", "", ""
                yield "mentions", "", names_in_strings(node)
        elif isinstance(node, ast.ClassDef):
            yield f"{prefix}defines", node.name, ""
            if not prefix:
                yield from _class(node)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            yield from _imports(node, prefix)
        elif isinstance(node, ast.If) and "TYPE_CHECKING" in _test(node):
            checked, run = node.body, node.orelse
            if _test(node).startswith("not "):
                checked, run = run, checked
            yield from outline(checked, prefix if " or " in _test(node) else "typing-")
            yield from outline(run, prefix)
        elif isinstance(node, ast.If) and _test(node) == "__name__ == '__main__'":
            yield from outline(node.orelse, prefix)
        elif hasattr(node, "body") or isinstance(node, ast.Match):
            if isinstance(node, ast.For):
                yield from ((f"{prefix}defines", name, "") for name in bound_names(node.target))
                yield "mentions", "", names_in_strings(node.iter)
            yield from outline(statements([node], deep=False), prefix)
        else:
            yield from _simple(node, prefix)


def _test(node: ast.If) -> str:
    return ast.unparse(node.test)


def _imports(node: ast.Import | ast.ImportFrom, prefix: str) -> Iterator[Entry]:
    for alias in node.names:
        if isinstance(node, ast.Import):
            top = alias.name.partition(".")[0]
            yield f"{prefix}imports", alias.asname or top, f"{alias.name if alias.asname else top}:"
            continue
        module = "." * node.level + (node.module or "")
        if alias.name == "*":
            yield f"{prefix}star", module, ""
        else:
            yield f"{prefix}imports", alias.asname or alias.name, f"{module}:{alias.name}"


def _simple(node: ast.stmt, prefix: str) -> Iterator[Entry]:
    if isinstance(node, ast.Delete):
        yield from (("deletes", name, "") for each in node.targets for name in bound_names(each))
        return
    yield from _raises([node], "<module>")
    yield from _binds_unseen(node, in_function=False)
    if mentioned := names_in_strings(node):
        yield "mentions", "", mentioned
    value = getattr(node, "value", None)
    names = [name for target in _targets(node) for name in bound_names(target)]
    if value or prefix:
        yield from ((f"{prefix}defines", name, "") for name in names)
    if "__getattr__" in names:
        yield "lazy", "", ""
    if isinstance(node, ast.Expr) and isinstance(value, ast.Call) and value.args:
        names, value = [dotted(value.func).rpartition(".")[0]], value.args[0]  # TABLE.update(...)
    if value and names == ["__all__"]:
        listed = value.elts if isinstance(value, ast.List | ast.Tuple) else [value]
        is_plain = all(isinstance(each, ast.Constant) for each in listed)
        yield "all", "", names_in_strings(value) + ("" if is_plain else " *")
    elif value and len(names) == 1 and names[0].isupper() and (keys := table_keys(value)):
        yield "keys", names[0], keys


def _targets(node: ast.stmt) -> list[ast.expr]:
    if isinstance(node, ast.Assign):
        return node.targets
    return [node.target] if isinstance(node, ast.AnnAssign | ast.AugAssign) else []


def _binds_unseen(node: ast.stmt, *, in_function: bool) -> Iterator[Entry]:
    for target in _targets(node):
        if not isinstance(target, ast.Subscript):
            continue
        if dotted(target.value) == "sys.modules":
            yield "lazy" if dotted(target.slice) == "__name__" else "aliases", "", ""
        elif dotted(target.value) == "globals()":
            yield "open", "", ""
    if isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
        called = dotted(call.func)
        sets_own = called == "setattr" and "__name__" in ast.unparse(call)
        if called == "globals().update" or (not in_function and (called == "exec" or sets_own)):
            yield "open", "", ""


def _class(node: ast.ClassDef) -> Iterator[Entry]:
    yield "class", node.name, ""
    if any(last_name(each) == "dataclass" for each in node.decorator_list):
        yield "dataclass", node.name, ""
    yield from (("base", node.name, dotted(base) or "?") for base in node.bases)
    for each in (*node.decorator_list, *(keyword.value for keyword in node.keywords)):
        if last_name(each) != "dataclass":
            yield "opaque", node.name, f"@{last_name(each)}"
    yield from members(node.body, node.name)


def members(body: Iterable[ast.stmt], owner: str) -> Iterator[Entry]:
    for node in body:
        if isinstance(node, FUNCTIONS):
            yield "attributes", owner, node.name
            yield from _function(node, f"{owner}.{node.name}", owner)
            if node.name in ("__getattr__", "__getattribute__"):
                is_open = node.name == "__getattr__" and not _refuses_some(node)
                yield "forwards" if is_open else "opaque", owner, node.name
                yield "mentions", owner, names_in_strings(node)
        elif isinstance(node, ast.ClassDef):
            yield "attributes", owner, node.name
        elif isinstance(node, ast.Import | ast.ImportFrom):
            yield from (("attributes", owner, name) for _, name, _ in _imports(node, ""))
        elif hasattr(node, "body"):
            yield from members(statements([node], deep=False), owner)
        elif names := " ".join(name for each in _targets(node) for name in bound_names(each)):
            value = getattr(node, "value", None)
            yield "attributes" if value else "annotated", owner, names
            if isinstance(node, ast.AnnAssign):
                if _is_field(node):
                    yield "fields", owner, names
            elif isinstance(value, ast.Dict) or names == "__slots__":
                yield "mentions", owner, names_in_strings(node)


def _is_field(node: ast.AnnAssign) -> bool:
    keywords = node.value.keywords if isinstance(node.value, ast.Call) else []
    is_left_out = any(
        each.arg == "init" and ast.unparse(each.value) == "False" for each in keywords
    )
    return not is_left_out and last_name(node.annotation) not in ("ClassVar", "KW_ONLY")


def _function(node: Function, name: str, owner: str) -> Iterator[Entry]:
    if any(last_name(each) == "overload" for each in node.decorator_list):
        return
    keywords = [each.arg for each in (*node.args.args, *node.args.kwonlyargs)]
    for each in node.decorator_list:
        if isinstance(each, ast.Call) and _KEEPS_OLD_KEYWORD.search(last_name(each)):
            old = [word for word in each.keywords if not (word.arg or "").startswith("new")]
            keywords += names_in_strings(*each.args[:1], *old).split()
    keywords += ["**"] if node.args.kwarg else []
    yield "signature", name, " ".join(sorted(set(keywords) - {"self", "cls"}))
    inside = list(statements(node.body))
    yield from _raises(inside, name)
    if owner:
        yield from _sets_on_self(inside, owner, node.name in _CONSTRUCTORS)
        return
    for statement in inside:
        if isinstance(statement, ast.Global):
            yield from (("defines", each, "") for each in statement.names)
        # A hook that keeps what it served binds nothing more than it serves.
        if node.name != "__getattr__":
            yield from _binds_unseen(statement, in_function=True)


def _sets_on_self(inside: list[ast.stmt], owner: str, is_constructor: bool) -> Iterator[Entry]:
    names = set()
    for node in inside:
        for target in _targets(node):
            for each in target.elts if isinstance(target, ast.Tuple | ast.List) else [target]:
                if isinstance(each, ast.Attribute) and dotted(each.value) in ("self", "cls"):
                    names.add(each.attr)
        if isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
            called, given = dotted(call.func), call.args
            if called in ("setattr", "object.__setattr__") and given and dotted(given[0]) == "self":
                given = given[1:]
            elif not called.startswith(("self.register_", "self.add_module", "self.__dict__.")):
                continue
            if given and isinstance(given[0], ast.Constant):
                names.update(names_in_strings(given[0]).split())
            elif is_constructor:
                yield "opaque", owner, "setattr"
    if names:
        yield "attributes", owner, " ".join(sorted(names))


def _refuses_some(hook: Function) -> bool:
    """One that never raises, or that tries something first, hands names on to another object."""
    inside = list(statements(hook.body))
    is_handed_on = any(
        isinstance(each, ast.Try) or (isinstance(each, ast.If) and "hasattr(" in _test(each))
        for each in inside
    )
    return any(isinstance(each, ast.Raise) for each in inside) and not is_handed_on


def _raises(inside: list[ast.stmt], function: str) -> Iterator[Entry]:
    assigned: dict[str, ast.expr] = {}
    for node in inside:
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            assigned[node.targets[0].id] = node.value
            continue
        if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call) and node.exc.args:
            exception, message = last_name(node.exc), node.exc.args[0]
        elif isinstance(node, ast.Assert) and node.msg:
            exception, message = "AssertionError", node.msg
        else:
            continue
        if isinstance(message, ast.Name):
            message = assigned.get(message.id, message)
        if exception and (wording := wording_of(template_of(message))):
            yield "raises", function, f"{exception} {wording}"
