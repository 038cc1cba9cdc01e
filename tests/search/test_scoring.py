"""The shortcuts in ranking give what the plain definitions give."""

from hypothesis import given
from hypothesis import strategies as st
from whoosh.support.levenshtein import damerau_levenshtein

from kb.search.documents import Document
from kb.search.engine import Plan, Scope, Word
from kb.search.ranking import LooseCases, in_order
from kb.search.vocabulary import Vocabulary, lines_of
from kb.search.watermark import Watermark
from kb.search.whoosh_engine import WhooshEngine

TERMS = st.sampled_from("abcdef")
READINGS = st.dictionaries(TERMS, st.sampled_from([0.5, 1.0, 2.0]), min_size=1, max_size=2)
WORDS = st.builds(Word, st.lists(READINGS, min_size=1, max_size=3), st.integers(1, 4))


@given(
    st.lists(st.dictionaries(TERMS, st.integers(1, 9)), max_size=8),
    st.lists(WORDS, min_size=1, max_size=4),
    st.integers(0, 8),
)
def test_a_case_with_enough_words_scores_by_the_best_reading_of_each(impacts, words, spare):
    needed = max(1, sum(word.share for word in words) - spare)
    expected = []
    for case, has in enumerate(impacts):
        scores = [
            [
                sum(each[term] * has[term] for term in each)
                for each in word.readings
                if each.keys() <= has.keys()
            ]
            for word in words
        ]
        if sum(word.share for word, found in zip(words, scores, strict=True) if found) >= needed:
            expected.append((sum(max(found, default=0) for found in scores), case))

    source = LooseCases([Document(case, has) for case, has in enumerate(impacts)])
    ranking = source.rank(Plan(words, needed, {}), Scope(), 3)
    assert (ranking.total, ranking.best) == (len(expected), in_order(expected)[:3])


@given(
    st.text("abc", min_size=4, max_size=5),
    st.sets(st.text("abc", min_size=3, max_size=6), min_size=30),
)
def test_every_word_within_a_slip_is_a_candidate(word, others):
    near = {other for other in others if damerau_levenshtein(word, other) <= 1}
    assert near <= Vocabulary(lines_of(others)).resembling(word, 1) <= others


def test_postings_come_back_from_whoosh_as_they_went_in(tmp_path):
    documents = [Document(3 * n, {"ones": 1, "equal": 7, "mixed": n % 50 + 1}) for n in range(300)]
    engine = WhooshEngine(tmp_path)
    engine.build(documents, Watermark(0, 0, ""))
    for term in ("ones", "equal", "mixed"):
        expected = {each.case_id: each.impacts[term] for each in documents}
        assert engine.open().postings(term) == expected
