"""Filters, which mean the same for a list from the database as for a search."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

from django.db.models import Q

from kb.codes import explain_code
from kb.models import Case, CaseFacet
from kb.models.case import CaseQuerySet
from kb.search.documents import filter_term
from kb.search.engine import Scope
from kb.search.terms import tidy
from kb.search.watermark import Watermark
from kb.versions import Environment
from kb.versions.applicability import judge
from kb.versions.chips import named_family
from kb.versions.components import canonical_component

_MAX_LENGTH = 200
# cann 8.0.RC2, torch_npu==2.1.0, v0.9.1
_VERSION = re.compile(r"(?P<component>\D{0,60}?)[\s=:@-]{0,5}v?(?P<version>\d.{0,200})", re.I)
_COLUMNS = {"status": "resolution_status", "kind": "kind"}


@dataclass(frozen=True)
class Filters:
    component: str = ""
    version: str = ""  # of `component`, or with a name of its own: "cann 8.0.RC2"
    chip: str = ""
    tag: str = ""
    status: str = ""
    kind: str = ""
    code: str = ""

    def apply(self, queryset: CaseQuerySet) -> CaseQuerySet:
        for name, value in self._labels():
            if name in _COLUMNS:
                queryset = queryset.filter(**{_COLUMNS[name]: value})
            else:
                queryset = queryset.with_facet(name, value)
        scope = self.scope()
        if scope.within is not None:
            queryset = queryset.filter(pk__in=scope.within)
        return queryset.exclude(pk__in=scope.without)

    def scope(self) -> Scope:
        terms = tuple(filter_term(name, value) for name, value in self._labels())
        component, version = self._versioned()
        if not version:
            return Scope(terms)
        present = Watermark.of_database()
        if component:
            return Scope(terms, without=_ruled_out(component, version, present))
        return Scope(terms, within=_naming(version, present))

    def _labels(self) -> list[tuple[str, str]]:
        chip, code = _typed(self.chip), _typed(self.code)
        explained = explain_code(code) if code else None
        labels: list[tuple[str, str]] = [
            (CaseFacet.Name.COMPONENT, canonical_component(_typed(self.component))),
            (CaseFacet.Name.COMPONENT, self._versioned()[0]),
            (CaseFacet.Name.CHIP, named_family(chip) or chip.lower()),
            (CaseFacet.Name.TAG, _typed(self.tag)),
            (CaseFacet.Name.CODE, explained.code if explained else code),
            ("status", _typed(self.status).lower()),
            ("kind", _typed(self.kind).lower()),
        ]
        return [label for label in dict.fromkeys(labels) if label[1]]

    def _versioned(self) -> tuple[str, str]:
        typed = tidy(_typed(self.version))
        found = _VERSION.fullmatch(typed)
        if not found:
            return "", typed
        return canonical_component(found["component"] or _typed(self.component)), found["version"]


def _typed(value: str) -> str:
    return value[:_MAX_LENGTH].replace("\0", "").encode(errors="replace").decode().strip()


@lru_cache(32)
def _ruled_out(component: str, version: str, present: Watermark) -> frozenset[int]:
    """Cases that say this version is not affected, or has the fix."""
    environment = Environment().overridden({component: version})
    return frozenset(
        case_id
        for (affects, fixed_in), case_ids in _bounded_cases(present).items()
        if judge(json.loads(affects), json.loads(fixed_in), environment).applies == "no"
        for case_id in case_ids
    )


@lru_cache(1)
def _bounded_cases(_present: Watermark) -> dict[tuple[str, str], list[int]]:
    cases = Case.objects.published().exclude(affects={}, fixed_in={}).order_by()
    by_bounds = defaultdict(list)
    for case_id, affects, fixed_in in cases.values_list("pk", "affects", "fixed_in"):
        by_bounds[json.dumps(affects), json.dumps(fixed_in)].append(case_id)
    return by_bounds


@lru_cache(32)
def _naming(version: str, _present: Watermark) -> frozenset[int]:
    """With no component to judge it by, a version finds the cases that name it."""
    columns = ("affects", "fixed_in", "seen_on")
    mentions = Q(*((f"{column}__icontains", version) for column in columns), _connector=Q.OR)
    whole = re.compile(rf"(?<![\d.]){re.escape(version)}(?!\d)", re.I)  # 2.1, but not 12.1 or 2.10
    rows = Case.objects.published().filter(mentions).order_by().values_list("pk", *columns)
    return frozenset(row[0] for row in rows if whole.search(str(row[1:])))
