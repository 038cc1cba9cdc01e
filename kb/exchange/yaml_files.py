"""Case records in YAML, where every value stays the text that was typed."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import yaml
from django.utils.translation import gettext as _

from kb.exchange.problems import CaseFileError

MAX_NESTING = 20
_MAX_EXPANSION = 20  # times the size of the file, through aliases
_KEPT_TAGS = {"tag:yaml.org,2002:null", "tag:yaml.org,2002:merge"}


class _Loader(yaml.CSafeLoader):
    """Knows no numbers, dates or booleans, so 3.10 stays 3.10 and `no` stays `no`."""

    yaml_implicit_resolvers = {
        first: [(tag, pattern) for tag, pattern in resolvers if tag in _KEPT_TAGS]
        for first, resolvers in yaml.CSafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key in (key for key, _value in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                problem = _("the key “%s” is there twice") % key.value
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(key.value)
        return super().construct_mapping(node, deep)


# An explicit `!!int` or `!!timestamp` would raise errors of any kind on a bad value.
_Loader.yaml_constructors = {
    tag: construct
    for tag, construct in yaml.CSafeLoader.yaml_constructors.items()
    if tag is None or tag.rsplit(":", 1)[1] in ("null", "str", "seq", "map")
}


def read_yaml(name: str, text: str) -> Iterator[tuple[int, Any]]:
    """Each record with its line. A document is one record or a list of them."""
    with _naming_faults(name):
        try:
            _check_extent(text)
        except yaml.scanner.ScannerError as error:
            # Text copied from a wiki has them, and nothing on the screen shows it.
            last = error.problem_mark.line if error.problem_mark else 0
            if any("\xa0" in line for line in text.split("\n")[max(last - 1, 0) : last + 1]):
                error.problem = _(
                    "this line or the one before has a no-break space; type a plain one"
                )
            raise
    yield from read_trusted_yaml(name, text)


def read_trusted_yaml(name: str, text: str | bytes) -> Iterator[tuple[int, Any]]:
    """As `read_yaml`, without the pass that bounds nesting and aliases."""
    with _naming_faults(name):
        loader = _Loader(text)
        while loader.check_node():
            document = loader.get_node()
            assert document is not None
            for node in document.value if isinstance(document, yaml.SequenceNode) else [document]:
                if (data := loader.construct_document(node)) is not None:
                    yield node.start_mark.line + 1, data


@contextmanager
def _naming_faults(name: str) -> Iterator[None]:
    try:
        yield
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{name}, {_('line %s') % (mark.line + 1)}" if mark else name
        problem = getattr(error, "problem", None) or " ".join(str(error).split())
        raise CaseFileError(
            _("%(place)s: not valid YAML: %(problem)s") % {"place": place, "problem": problem}
        ) from error


def _check_extent(text: str) -> None:
    """Before anything is built: libyaml recurses without a limit, and aliases multiply."""
    size = 0
    opened: list[tuple[str | None, int]] = []
    anchored: dict[str | None, int] = {}
    for event in yaml.parse(text, _Loader):
        mark: Any = event.start_mark  # libyaml has a class of its own for it
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size))
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            anchored[anchor] = size - start
        elif isinstance(event, yaml.ScalarEvent):
            anchored[event.anchor] = len(event.value) + 1
            size += anchored[event.anchor]
        elif isinstance(event, yaml.AliasEvent):
            # An alias to what is still open would hold itself without end.
            is_circular = any(event.anchor == anchor for anchor, _start in opened)
            size += 2**62 if is_circular else anchored.get(event.anchor, 0)
        if len(opened) > MAX_NESTING:
            problem = _("it is nested more than %s levels deep") % MAX_NESTING
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=mark)
        if size > _MAX_EXPANSION * len(text) + 10**6:
            problem = _("its aliases expand to far more than the file holds")
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=mark)


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        # YAML reads these as line breaks unless they are escaped.
        style = '"' if {*"\x85\u2028\u2029"} & {*data} else "|" if "\n" in data else None
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)

    def ignore_aliases(self, data: Any) -> bool:
        return True


_Dumper.add_representer(str, _Dumper.represent_str)
_Dumper.add_multi_representer(str, lambda dumper, choice: dumper.represent_str(str(choice)))


def dump_yaml(value: Mapping[str, Any] | Sequence[Any]) -> str:
    return yaml.dump(value, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=100)
