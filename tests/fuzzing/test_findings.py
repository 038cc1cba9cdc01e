import pytest

from tests.fuzzing.run import FINDINGS, NAMES
from tests.fuzzing.targets import TARGETS

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("finding", sorted(FINDINGS.iterdir()), ids=lambda path: path.name)
def test_an_input_that_once_broke_the_portal_is_now_read_or_refused(finding):
    target, _seeds = TARGETS[finding.name.partition("-")[0]]

    target(finding.read_bytes())


def test_the_fuzzer_runs_every_target():
    assert list(TARGETS) == NAMES
