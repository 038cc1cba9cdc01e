"""Judges a log against a case's examples, where no criteria settle it."""

from kb.matching import thresholds
from kb.matching.claim import Claim, Likeness, Sighting
from kb.matching.comparison import ClausePool, Comparison
from kb.signatures.clauses import Specificity
from kb.signatures.codes import is_umbrella
from kb.signatures.messages import Message, Severity
from kb.signatures.profile import Profile
from kb.signatures.profile_thresholds import DECISIVE

_MAX_SIGHTINGS = 4


def claim_by_examples(
    case_id: int, profile: Profile, pool: ClausePool, cause: Message | None
) -> Claim | None:
    compared = sorted(
        filter(None, map(pool.closest, profile.expected)), key=_strength, reverse=True
    )
    agreed = [each for each in compared if each.agrees]
    deciding = next((each for each in agreed if _can_decide(each, agreed)), None)
    coded = pool.with_code(profile.named_codes)
    best = deciding or next(iter(compared), None)
    if best is None and not coded:
        return None
    contradicted = _is_contradicted(profile, compared, deciding, coded)
    explains = _explains(profile, cause, agreed, coded)

    support = sum(each.distinctiveness for each in agreed if each is not best)
    score = (
        thresholds.BEST_CLAUSE_WEIGHT
        * max(_strength(best) if best else 0, thresholds.CODE_STRENGTH if coded else 0)
        + thresholds.SUPPORT_WEIGHT * support / (support + thresholds.HALF_SUPPORT)
        + thresholds.CODE_WEIGHT * bool(coded)
        + thresholds.TITLE_WEIGHT * pool.share_of(profile.title_stems)
    ) * (thresholds.CONTRADICTED_FACTOR if contradicted else 1)
    likeness = Likeness(
        score,
        stands_alone=deciding is not None and _stands_alone(deciding, bool(coded)),
        is_identified=bool(deciding or coded) or _is_corroborated(cause, agreed),
        names_a_failure=_names_a_failure(deciding, coded),
        explains_cause=explains,
        is_contradicted=contradicted,
        goes_on_otherwise=deciding is not None and _goes_on_otherwise(profile, deciding, agreed),
    )
    messages = [*([deciding.message] if deciding else []), *coded[:1]]
    messages += [each.message for each in agreed or compared[:1]]
    distinct = list({id(each): each for each in messages}.values())
    # The log's own cause goes first among equals, and is never cut from the evidence.
    distinct[bool(deciding) :] = sorted(distinct[bool(deciding) :], key=lambda m: m is not cause)
    return Claim(
        case_id,
        profile,
        pool.log,
        score=min(score, thresholds.CRITERIA_SCORE)
        * (1 if explains else thresholds.UNEXPLAINED_FACTOR),
        sightings=tuple(Sighting(each, each.quote) for each in distinct[:_MAX_SIGHTINGS]),
        detail=deciding.distinctiveness if deciding else 0,
        missing=() if deciding else tuple(each.text for each in profile.expected[:1]),
        likeness=likeness,
    )


def _can_decide(comparison: Comparison, agreed: list[Comparison]) -> bool:
    expected = comparison.expected
    if expected.importance < DECISIVE or comparison.distinctiveness < thresholds.ENOUGH_TO_DECIDE:
        return False
    return not expected.is_aside or any(each.message.severity > Severity.WARNING for each in agreed)


def _strength(comparison: Comparison) -> float:
    """From 0 to 1: how far this clause alone goes to identify the case."""
    distinctiveness = min(1, comparison.distinctiveness / thresholds.ENOUGH_ALONE)
    importance = 1 - thresholds.IMPORTANCE_WEIGHT * (1 - comparison.expected.importance)
    completeness = thresholds.LACKING_FACTOR if comparison.lacks_required else 1
    # A few of its words, strewn over a clause about something else, are no likeness.
    is_strewn = comparison.share < thresholds.STREWN_SHARE and not comparison.agrees
    share = comparison.share if is_strewn else 1 - thresholds.SHARE_WEIGHT * (1 - comparison.share)
    return (
        comparison.fit
        * share
        * (1 - thresholds.DISTINCTIVENESS_WEIGHT * (1 - distinctiveness))
        * importance
        * completeness
    )


def _stands_alone(deciding: Comparison, has_code: bool) -> bool:
    """The case's own message is there in full, so it holds whatever else went wrong."""
    expected = deciding.expected
    is_ample = has_code or deciding.distinctiveness >= thresholds.ENOUGH_ALONE
    return (
        expected.importance >= thresholds.PRIMARY_IMPORTANCE and expected.is_specific and is_ample
    )


def _names_a_failure(deciding: Comparison | None, coded: list[Message]) -> bool:
    """A relay with no telling code may be passing on the failure that is known already."""
    if coded or deciding is None:
        return bool(coded)
    return deciding.expected.is_specific or not all(map(is_umbrella, deciding.message.codes))


def _goes_on_otherwise(profile: Profile, deciding: Comparison, agreed: list[Comparison]) -> bool:
    """The case's message begins there, but what the case names in it gives way to other words."""
    met = {id(each.expected) for each in agreed}
    lacks_point = any(
        each.message == deciding.expected.message
        and each.importance > deciding.expected.importance
        and each.required_words
        and id(each) not in met
        for each in profile.expected
    )
    known = {each.clause.text for each in agreed}
    return lacks_point and any(
        each.specificity is Specificity.SPECIFIC
        and each.text not in known
        and each.substance >= thresholds.OTHER_ENDING
        for each in deciding.message.clauses
    )


def _has_rival_code(profile: Profile, deciding: Comparison) -> bool:
    """A release may renumber an unmistakable message, but EZ3002 and EZ3003 live side by side."""
    codes = [code for code in deciding.message.codes if not is_umbrella(code)]
    if not (codes and profile.named_codes and set(codes).isdisjoint(profile.codes)):
        return False
    series = {code[:2] for code in profile.named_codes if code[0] == "E"}
    return deciding.distinctiveness < 2 * thresholds.ENOUGH_ALONE or any(
        code[:2] in series for code in codes
    )


def _is_contradicted(
    profile: Profile, compared: list[Comparison], deciding: Comparison | None, coded: list[Message]
) -> bool:
    """The log has the case's sentence about another thing, or under another code."""
    if deciding and _has_rival_code(profile, deciding):
        return True
    # The title's code counts on whichever line of the log it stands.
    present = {code.lower() for each in coded for code in each.codes}
    return any(
        each.contradicts
        and each.expected.importance >= DECISIVE
        and not each.expected.is_aside
        # Another example may word it so, and a title may name the codes of two releases.
        and not (deciding and each.message is deciding.message)
        and not _has_other_named_code(profile, each)
        and not (each.lacking and present.issuperset(each.lacking))
        for each in compared
    )


def _has_other_named_code(profile: Profile, comparison: Comparison) -> bool:
    return any(
        code in profile.named_codes and code.lower() not in comparison.expected.required_words
        for code in comparison.message.codes
    )


def _explains(
    profile: Profile, cause: Message | None, agreed: list[Comparison], coded: list[Message]
) -> bool:
    """Whether the case accounts for what the log itself gives as the cause."""
    if cause is None or cause.specificity is not Specificity.SPECIFIC:
        return True
    own = cause.identity
    accounted = [*coded, *(each.message for each in agreed)]
    if any(each.identity == own for each in accounted):
        return True
    # With the title's code there, it is enough that the cause is about the title's subject.
    return bool(coded) and not set(own).isdisjoint(profile.title_stems)


def _is_corroborated(cause: Message | None, agreed: list[Comparison]) -> bool:
    """An excerpt may lack the line that the title quotes, and have the rest of the failure."""
    specific = [
        each
        for each in agreed
        if each.expected.is_specific and each.distinctiveness >= thresholds.ENOUGH_ALONE
    ]
    return any(
        each.message is cause and each.expected.importance >= thresholds.CORROBORATING_IMPORTANCE
        for each in specific
    )
