"""A fact from the index of releases, as JSON data with its sentences."""

from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from kb.diagnosis.release_facts import ReleaseFact
from kb.presentation.job_data import Data, quote_data
from kb.releases import Fact, MessageFact, NameFact
from kb.releases.facts import Span


def release_data(found: ReleaseFact) -> Data:
    fact = found.fact
    sentences = _about_name(fact) if isinstance(fact, NameFact) else _about_message(fact)
    data = {
        "package": fact.package,
        "present": [
            {"from": each.first if each.before else None, "until": each.after}
            for each in fact.present
        ],
        # Chinese sets no space between sentences.
        "advice": " ".join(sentences).replace("。 ", "。"),
        "version": fact.version or None,
        "is_exact": not fact.has_parallel_series and not list(_gaps(fact)),
        "evidence": [quote_data(found.error)],
    }
    if isinstance(fact, NameFact):
        moved_to = fact.moved.module if fact.moved else None
        return {
            "kind": fact.kind,
            "name": fact.name,
            **data,
            "moved_to": moved_to,
            "raised_at": None,
        }
    source = {"path": fact.path, "function": fact.function or None, "url": fact.url or None}
    return {
        "kind": "message",
        "name": fact.function or fact.path,
        **data,
        "moved_to": None,
        "raised_at": source if fact.path else None,
    }


def _about_name(fact: NameFact) -> Iterator[str]:
    values = {"package": fact.package, "thing": _thing(fact), "releases": _releases(fact)}
    if fact.version:
        values["version"] = fact.version
        yield _("%(package)s has %(thing)s %(releases)s; you have %(version)s.") % values
    else:
        yield (
            _("%(package)s has %(thing)s %(releases)s; the log does not tell your version.")
            % values
        )
    if moved := fact.moved:
        values |= {"release": moved.release, "module": moved.module}
        yield _("In %(release)s, import it from %(module)s.") % values
    yield _remedy(fact)
    yield from _limits(fact)


def _thing(fact: NameFact) -> str:
    values = {"name": fact.name, "owner": fact.owner.removesuffix(".__init__")}
    match fact.kind:
        case "import" if "." not in fact.owner:
            return fact.name
        case "import" | "attribute":
            return f"{fact.owner}.{fact.name}"
        case "module":
            return _("the module %(name)s") % values
        case "keyword":
            return _("the argument %(name)s of %(owner)s") % values
    return _("the architecture %(name)s") % values


def _remedy(fact: NameFact) -> str:
    """It names for installing only the indexed package, and nothing from the log."""
    caller = fact.caller
    values = {
        "package": fact.package,
        "requirement": pgettext("between requirements", " or ").join(
            _requirement(fact, each) for each in fact.wanted
        ),
        "caller": caller.name if caller else "",
    }
    if fact.is_own_import:
        return (
            _("%(package)s itself asks for it, so two releases may be mixed: reinstall it.")
            % values
        )
    if fact.has_parallel_series:
        return _("Look for a release of your series that has it, or change the calling code.")
    if fact.is_too_old and not fact.version:
        return _("If yours is older, install %(requirement)s.") % values
    if caller and caller.is_package:
        if fact.is_too_old is False:
            return _("Upgrade the caller, %(caller)s, or install %(requirement)s.") % values
        return (
            _("Install %(requirement)s, or a release of the caller, %(caller)s, made for yours.")
            % values
        )
    if fact.is_too_old or fact.kind == "architecture":
        return _("Install %(requirement)s.") % values
    if caller:
        return _("Change the call in %(caller)s, or install %(requirement)s.") % values
    return _("Update the code or the settings that use it, or install %(requirement)s.") % values


def _requirement(fact: NameFact, span: Span) -> str:
    bounds = []
    if span.first == span.last and span.after:
        return f"{fact.package}=={span.first}"
    if span.before and (fact.is_too_old is not False or not span.after):
        bounds.append(f">={span.first}")
    if span.after:
        # To pip, <1.0 leaves out 1.0rc1 as well.
        is_plain = span.last.replace(".", "").isdecimal() and not span.has_gap_after
        bounds.append(f"<{_short(span.after)}" if is_plain else f"<={span.last}")
    return fact.package + ",".join(bounds)


def _short(version: str) -> str:
    return version.removesuffix(".0") if version.count(".") > 1 else version


def _about_message(fact: MessageFact) -> Iterator[str]:
    values = {
        "package": fact.package,
        "releases": _releases(fact),
        "place": f"{fact.path} ({fact.function})" if fact.function else fact.path,
        "release": fact.release,
    }
    if fact.path:
        yield _("%(package)s %(release)s raises this message in %(place)s.") % values
    else:
        yield _("%(package)s raises this message in several places.") % values
    yield _("The wording is found %(releases)s.") % values
    if fact.present[-1].after:
        yield _("Later releases may word or build it differently; that is no sign of a fix.")
    yield from _limits(fact)


def _releases(fact: Fact) -> str:
    return pgettext("between ranges of releases", " and ").join(map(_span, fact.present))


def _span(span: Span) -> str:
    values = {"first": span.first, "last": span.last}
    if span.first == span.last:
        return _("in %(first)s") % values
    if span.before and span.after:
        return _("from %(first)s to %(last)s") % values
    if span.before:
        return _("since %(first)s") % values
    if span.after:
        return _("up to %(last)s") % values
    return _("in all indexed releases, %(first)s to %(last)s") % values


def _limits(fact: Fact) -> Iterator[str]:
    for before, after in _gaps(fact):
        yield _("The change lies between %(before)s and %(after)s, where nothing is indexed.") % {
            "before": before,
            "after": after,
        }
    if fact.has_parallel_series:
        yield _("A later release of an older series may differ.")


def _gaps(fact: Fact) -> Iterator[tuple[str | None, str | None]]:
    for span in fact.present:
        if span.has_gap_before:
            yield span.before, span.first
        if span.has_gap_after:
            yield span.last, span.after
