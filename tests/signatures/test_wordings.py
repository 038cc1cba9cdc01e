import pytest

from kb.signatures.wordings import Wordings


@pytest.mark.parametrize(
    ("entry", "clause", "covered"),
    [
        ("core dumped", "aborted core dumped", "core dumped"),
        ("(_ )?traceback most recent", "remote traceback most recent", None),
        ("(sync|launch) (stream|kernel) failed", "launch stream failed", None),
        (r"(inner )?e\w(9999|8888)( error)?", "ez8888", None),
        (r"err\d{5} (pta|ops)( (call _ api|internal) failed)?", "err00100 ops", None),
        ("(exits?|exited) with code", "exit with code", None),
        ("g?make (\\S+ ){0,7}error$", "make all error", None),
        ("worker … died.*", "worker number two died at once", None),
        ("killed$", "killed by signal", ""),
        ("inner error", "winner errors", ""),
    ],
)
def test_an_entry_is_found_whichever_of_its_choices_a_clause_takes(entry, clause, covered):
    words = clause.split()
    hits = Wordings([{"words": entry}]).hits(words)
    found = " ".join(words[place] for _, span in hits for place in span)
    assert found == (clause if covered is None else covered)
