"""Floors for the project's own failures, which need nothing outside the repository."""

import pytest

from benchmarks.accuracy import OwnFailures, outcomes
from benchmarks.harness import store
from tests.damage import DAMAGE


@pytest.fixture
def own(db):
    own = OwnFailures()
    store(own.cases)
    return own


def test_a_failure_in_other_words_gets_its_case(own):
    counts = outcomes(own.known)

    assert counts["sure right"] >= 29
    assert counts["sure right"] + counts["possible right"] == len(own.known)


def test_a_lookalike_gets_no_case(own):
    counts = outcomes(own.lookalikes)

    assert counts["sure wrong"] <= 1
    assert counts["none"] >= 26


def test_damage_loses_few_answers_and_adds_no_wrong_one(own):
    for name, damage in DAMAGE.items():
        counts = outcomes(own.known + own.lookalikes, damage)

        assert counts["sure right"] >= 27, name
        assert counts["sure wrong"] <= 1, name
