"""`fact_about()`: from an error and the lines above it to what the indexes know."""

import logging
from collections.abc import Iterable, Mapping

from kb.releases.complaints import complaint_in, is_about_a_name, names_an_architecture
from kb.releases.facts import Fact
from kb.releases.frames import frames_in
from kb.releases.index import DamagedIndex
from kb.releases.messages import is_raised, message_fact
from kb.releases.names import name_fact

_logger = logging.getLogger(__name__)


def fact_about(error: str, above: Iterable[str], versions: Mapping[str, str]) -> Fact | None:
    """`above` gives the lines upwards from the error."""
    if not (is_about_a_name(error) or is_raised(error) or names_an_architecture(error)):
        return None
    frames = frames_in(above)
    try:
        if complaint := complaint_in(error, frames):
            return name_fact(complaint, frames, versions)
        return None if is_about_a_name(error) else message_fact(error, frames, versions)
    except DamagedIndex as damage:
        _logger.warning("An index of releases cannot be read: %s", damage)
        return None
