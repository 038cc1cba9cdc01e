import pytest

from kb.matching import match_log
from kb.signatures.log import Log
from kb.signatures.phrases import find_phrase


@pytest.mark.parametrize(
    ("phrase", "printed", "holds"),
    [
        ("status -9", "status -9", True),
        ("status -9", "status: -9.", True),
        ("status -9", "status=[-9]", True),
        ("status -9", "status −9", True),
        ("status -9", "status 9", False),
        ("status -9", "status - 9", False),
        ("status 9", "status -9", False),
        ("status 9", "status=-9", False),
        ("status 9", "status +9", True),
        ("status 9", "status - 9", True),
        ("status 9", "status -> 9", True),
        ("status 9", "status -9, then status 9", True),
        ("status -9", "status 9\nstatus -9", True),
        ("status -9", "status\n-9", True),
        ("status * -9", "status of rank 3 is 9", False),
        ("status * 9", "status of rank 3 is -9", True),
        ("took * 5 seconds", "took all of 1.5 seconds", False),
        ("torch * dev2025*", "torch 2.7.1.dev20250724", True),
        ("needs *.1 or", "needs 8.1 or", True),
        ("status -*", "status -11", True),
        ("status -*", "status 11", False),
        ("错误码-8020", "错误码：-8020", True),
        ("错误码-8020", "错误码：8020", False),
        ("rank 9", "rank-9", True),
        ("eps 1e-5", "eps 1e+5", False),
        ("ratio 1.5", "ratio 1.5.", True),
        ("ratio 1.5", "ratio 15", False),
        ("ratio 1.5", "ratio 1 5", False),
        ("ratio 1.5", "ratio [1, 5]", False),
        ("ratio 1 5", "ratio 1.5", False),
        ("ratio 1", "ratio 1.5", False),
        ("ratio 5", "ratio .5", False),
        ("5 seconds", "1.5 seconds", False),
        ("shape [1,5]", "shape (1, 5)", True),
        ("error 5", "error 5.Please retry", True),
        ("needs 8.0", "needs 8.0.1", False),
        ("needs 8.0", "needs 8.0.RC2", False),
        ("needs 8.0.rc2", "needs 8.0.RC2", True),
        ("needs 8.0.*", "needs 8.0.1", True),
        ("needs 8.0.*", "needs 8.0.RC2", True),
        ("needs 8.0*", "needs 8.0.1", True),
        ("needs 2.1.0", "needs 2.1.0+cpu", True),
        ("dim >= 8", "dim>=8", True),
        ("dim >= 8", "dim ≥ 8", True),
        ("dim >= 8", "dim <= 8", False),
        ("dim >= 8", "dim > 8", False),
        ("dim > 8", "dim >= 8", False),
        ("dim < size", "dim > size", False),
        ("dim < size", "dim<size", True),
        ("dim > * failed", "dim < 8 failed", False),
        ("* > * failed", "dim < 8 failed", False),
        ("ptr != nullptr", "ptr == nullptr", False),
        ("ptr == nullptr", "ptr != nullptr", False),
        ("dim=8", "dim!=8", False),
        ("dim=8", "dim: 8", True),
        ("dim=8", "dim == 8", True),
        ("dim=*", "dim=-1", True),
        ("dim 8", "dim >= 8", True),
        ("got <class int>", "got class int", True),
        ("libc++.so", "libc.so", False),
        ("firmware 7.0.1.1", "firmware 7.0.1.1", True),
        ("firmware 7.0.1.1", "firmware 7.3.0.2", False),
        ("firmware 7.0.1.1", "firmware 7.0.1.1.220", False),
        ("firmware 7.0.1.1 is old", "firmware 7.3.0.2 is old", False),
        ("driver version is 10.0.1.1", "driver version is 10.0.1.2", False),
        ("found cudnn 8.9.2.26", "found cudnn 9.1.0.70", False),
        ("cannot reach 192.0.2.1 in time", "cannot reach 10.1.2.3 in time", True),
        ("connect to 7.0.1.1 failed", "connect to 10.1.2.3 failed", True),
        ("store 7.0.1.1:29500 is down", "store 10.1.2.3:29500 is down", True),
    ],
)
def test_signs_points_and_comparisons_count(phrase, printed, holds):
    assert (find_phrase(Log(f"OSError: {printed}"), phrase) is not None) == holds


def test_two_cases_that_differ_in_a_sign_each_get_their_own_log(make_case):
    make_case(slug="killed", signature={"all": ["gearbox ended with status -9"]})
    make_case(slug="nine", signature={"all": ["gearbox ended with"], "none": ["status -9"]})

    for status, slug in (("-9", "killed"), ("9", "nine")):
        answer = match_log(f"OSError: gearbox ended with status {status}")
        assert [(each.case.slug, each.confidence) for each in answer.matches] == [(slug, "sure")]
