"""The fact about a name that an error misses."""

import re
from collections.abc import Iterator, Mapping, Sequence

from kb.releases import presence
from kb.releases.callers import caller_at, calling_frame, path_within
from kb.releases.complaints import Complaint
from kb.releases.facts import Move, NameFact
from kb.releases.frames import Frame
from kb.releases.index import Index, Releases
from kb.releases.moves import moved_module, moved_name
from kb.releases.packages import Package, component_of, indexed_packages, is_among
from kb.releases.presence import Presence
from kb.releases.spans import newest, oldest, releases_like, spans_of, version_of

Found = tuple[Package, Presence]

# Several words: DynamicCache, hf_hub_download. Anybody may have a Trainer or a Dataset.
_DISTINCTIVE = re.compile(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]|[^\W_]_[^\W_]")


def name_fact(
    complaint: Complaint, frames: Sequence[Frame], versions: Mapping[str, str]
) -> NameFact | None:
    found = _asked(complaint, frames)
    if found and not _ever_had(found[1]):
        found, complaint = _inherited(*found, complaint, versions) or (None, complaint)
    elif found and complaint.kind == "attribute" and any(_bases(*found, complaint)):
        return None  # both may supply it, and the versions of the two vary apart
    if not found:
        return None
    package, known = found
    if not known.is_known or is_among(complaint.name, package.computed_names):
        return None
    index, component = package.index, component_of(package.name)
    version = versions.get(component, "")
    # If the stated version has the name, the error has another cause.
    if not (suspects := releases_like(index, component, version) & known.lacks):
        return None
    frame = calling_frame(complaint, frames)
    own = next((each for each in frames if path_within(package, each.path)), None)
    counted = frame, own, *frames[:1]
    caller = frame and caller_at(frame)
    is_own = bool(caller and caller.is_package and caller.name == package.module)
    # Where a package uses an attribute of its own, it more likely has it and has not yet set it.
    if is_own and complaint.kind == "attribute" and not version:
        return None
    spans = spans_of(index, known.has)
    earlier = [span for having, span in spans if having < newest(suspects)]
    later = [span for having, span in spans if having > oldest(suspects)]
    return NameFact(
        package=package.name,
        present=tuple(span for _having, span in spans),
        version=version,
        has_parallel_series=package.has_parallel_series,
        lines_read=max((each.distance for each in counted if each), default=0),
        kind=complaint.kind,
        name=complaint.name,
        owner=complaint.owner,
        wanted=tuple(dict.fromkeys(earlier[-1:] + later[-1:])),
        is_too_old=None if earlier and later else bool(later),
        moved=_move(index, complaint, known.has, suspects),
        caller=None if is_own else caller,
        is_own_import=is_own and bool(frame and re.search(r"\bimport\b", frame.statement)),
    )


def _presence(index: Index, complaint: Complaint) -> Presence:
    match complaint.kind:
        case "import":
            return presence.in_module(index, complaint.owner, complaint.name)
        case "module":
            return presence.of_module(index, complaint.name)
        case "attribute":
            return presence.in_class(index, complaint.owner, complaint.name)
        case "keyword":
            return presence.of_keyword(index, complaint.owner, complaint.name)
        case "architecture":
            return presence.of_architecture(index, complaint.name)


def _asked(complaint: Complaint, frames: Sequence[Frame]) -> Found | None:
    """Of several packages with such a class: the one that had the name, is at work, and lost it."""
    asked = [each for each in indexed_packages().values() if complaint.module in ("", each.module)]
    owners = [(each, known) for each in asked if (known := _presence(each.index, complaint)).owned]
    owners = [each for each in owners if _ever_had(each[1])] or owners
    owners = [each for each in owners if _is_in(each[0], frames)] or owners
    owners = [each for each in owners if each[1].lacks]
    if len(owners) == 1 and (complaint.module or _is_theirs(owners[0][0], complaint, frames)):
        return owners[0]
    return None


def _ever_had(known: Presence) -> bool:
    return bool(known.has or known.may_have)


def _inherited(
    heir: Package, known: Presence, complaint: Complaint, versions: Mapping[str, str]
) -> tuple[Found, Complaint] | None:
    """What a class lacks, its base in another indexed package lacks too."""
    component = component_of(heir.name)
    users = releases_like(heir.index, component, versions.get(component, "")) & known.owned
    for (package, above), of_base, having in _bases(heir, known, complaint):
        # An heir that skips the base's constructor lacks its attributes in every release.
        is_told = complaint.kind == "keyword" or versions.get(component_of(package.name))
        if is_told and users and not users & ~having:
            return (package, above), of_base
    return None


def _bases(
    heir: Package, known: Presence, complaint: Complaint
) -> Iterator[tuple[Found, Complaint, Releases]]:
    """Those in other indexed packages that ever had the name, and when each is a base."""
    for source, having in known.opaque.items():
        module, _, base = source[1:].partition(":")
        if (package := indexed_packages().get(module)) and package is not heir:
            _class, dot, method = complaint.owner.partition(".")
            of_base = complaint._replace(owner=base + dot + method)
            if (above := _presence(package.index, of_base)).has:
                yield (package, above), of_base, having


def _is_theirs(package: Package, complaint: Complaint, frames: Sequence[Frame]) -> bool:
    """Python gives a class or a function without its module."""
    owner = complaint.owner.partition(".")[0]
    if _DISTINCTIVE.search(owner) or _is_in(package, frames):
        return True
    is_class = owner[0].isupper()
    return is_class and (complaint.kind == "keyword" or bool(_DISTINCTIVE.search(complaint.name)))


def _is_in(package: Package, frames: Sequence[Frame]) -> bool:
    return any(path_within(package, each.path) for each in frames)


def _move(index: Index, complaint: Complaint, has: Releases, suspects: Releases) -> Move | None:
    if not suspects or complaint.kind not in ("import", "module"):
        return None
    # The two releases that lie nearest to each other: further off, a namesake is likelier.
    if after := suspects & -oldest(has):
        lacks = oldest(after)
        had = newest(has & lacks - 1)
    else:
        lacks, had = newest(suspects), oldest(has)
    if complaint.kind == "module":
        module = moved_module(index, complaint.name, had, lacks)
    else:
        module = moved_name(index, complaint.owner, complaint.name, had, lacks)
    return Move(module, version_of(index, lacks)) if module else None
