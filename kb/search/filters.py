"""Filters, which mean the same for a list from the database as for a search."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property

from django.db.models import Case as Choice
from django.db.models import When
from django.utils.translation import gettext as _

from kb.codes import look_up_code
from kb.models import Case, CaseFacet
from kb.models.case import CaseQuerySet
from kb.search.documents import filter_term
from kb.search.engine import Scope
from kb.search.fit import Fit, fit_of
from kb.versions.components import CHIP_COMPONENTS, canonical_component
from kb.words.terms import tidy

MAX_VALUES = 20  # of one filter

_MAX_LENGTH = 200
_LIST_BREAK = re.compile("[,;、]")  # cann 8.0.RC2, torch 2.1.0
# cann 8.0.RC2, torch_npu==2.1.0, v0.9.1
_VERSION = re.compile(r"(?P<component>\D{0,60}?)[\s=:@-]{0,5}v?(?P<version>\d.{0,200})", re.I)
_COLUMNS = {"status": "resolution_status", "kind": "kind"}

Values = tuple[str, ...]


class TooManyValuesError(ValueError):
    def __str__(self) -> str:
        sentence = _("The filter “%(name)s” can have up to %(most)d values.")
        return sentence % {"name": self.args[0], "most": MAX_VALUES}


@dataclass(frozen=True)
class Filters:
    """A filter's values are alternatives, but for tags and the versions of different components.

    `version` and `chip` leave out only the cases that are known not to fit.
    """

    component: Values = ()
    version: Values = ()  # of `component`, or with a name of its own: "cann 8.0.RC2"
    chip: Values = ()
    tag: Values = ()
    status: Values = ()
    kind: Values = ()
    code: Values = ()

    @classmethod
    def of(cls, typed: Mapping[str, str | Iterable[str]]) -> "Filters":
        """Raises TooManyValuesError."""
        filters = cls(**{each.name: _values(typed.get(each.name, ())) for each in fields(cls)})
        for name, values in asdict(filters).items():
            if len(_listed(values) if name in ("version", "chip") else values) > MAX_VALUES:
                raise TooManyValuesError(name)
        return filters

    @cached_property
    def fit(self) -> Fit | None:
        """None unless a version or a chip is asked for."""
        wanted = defaultdict(list)
        own = canonical_component(self.component[0]) if len(self.component) == 1 else ""
        for typed in _listed(self.version):
            found = _VERSION.fullmatch(typed)
            component = found and (canonical_component(found["component"]) or own)
            name = "chip" if component in CHIP_COMPONENTS else component or ""
            wanted[name].append(found["version"] if found else typed)
        for chip in _listed(self.chip):
            wanted["chip"].append(chip)
        return fit_of(wanted) if wanted else None

    def apply(self, queryset: CaseQuerySet) -> CaseQuerySet:
        """In the order of a list: those that fit first, and then by slug."""
        for name, values in self._labels():
            queryset = _having(queryset, name, values)
        if self.fit is None:
            return queryset.order_by("slug")
        queryset = queryset.exclude(pk__in=self.fit.unfit)
        if not self.fit.fitting:  # PostgreSQL would read the bare 1 as the first column
            return queryset.order_by("slug")
        return queryset.order_by(Choice(When(pk__in=self.fit.fitting, then=0), default=1), "slug")

    def scopes(self) -> list[Scope]:
        """Groups of cases in the order in which they are shown: those that fit, then the rest."""
        labels = self._labels()
        terms = tuple(filter_term(name, values[0]) for name, values in labels if len(values) == 1)
        within = None
        if alternatives := [(name, values) for name, values in labels if len(values) > 1]:
            cases = Case.objects.published().order_by()
            for name, values in alternatives:
                cases = _having(cases, name, values)
            within = frozenset(cases.values_list("pk", flat=True))
        scope = Scope(terms, within=within)
        if self.fit is None:
            return [scope]
        fitting = self.fit.fitting if within is None else self.fit.fitting & within
        return [
            replace(scope, within=fitting),
            replace(scope, without=self.fit.fitting | self.fit.unfit),
        ]

    def _labels(self) -> list[tuple[str, Values]]:
        """A case must have one value of each."""
        codes = (found.code if (found := look_up_code(code)) else code for code in self.code)
        labels: list[tuple[str, Values]] = [
            (CaseFacet.Name.COMPONENT, tuple(map(canonical_component, self.component))),
            *((CaseFacet.Name.TAG, (tag,)) for tag in self.tag),
            (CaseFacet.Name.CODE, tuple(codes)),
            ("status", tuple(map(str.lower, self.status))),
            ("kind", tuple(map(str.lower, self.kind))),
        ]
        return [label for label in labels if label[1]]


def _values(typed: str | Iterable[str]) -> Values:
    plain = (
        value[:_MAX_LENGTH].replace("\0", "").encode(errors="replace").decode().strip()
        for value in ([typed] if isinstance(typed, str) else typed)
    )
    return tuple(filter(None, dict.fromkeys(plain)))


def _listed(values: Values) -> list[str]:
    parts = (part.strip() for value in values for part in _LIST_BREAK.split(tidy(value)))
    return list(filter(None, parts))


def _having(cases: CaseQuerySet, name: str, values: Values) -> CaseQuerySet:
    if name in _COLUMNS:
        return cases.filter(**{f"{_COLUMNS[name]}__in": values})
    if len(values) == 1:
        return cases.with_facet(name, values[0])
    return cases.filter(pk__in=CaseFacet.objects.filter(name=name, value__in=values).values("case"))
