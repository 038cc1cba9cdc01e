from kb.curation.merged_versions import merged_affects
from kb.models import Case


def test_a_fix_that_a_merge_drops_still_counts_the_versions_before_it():
    cases = [Case(fixed_in={"cann": "8.1.RC1"}), Case(affects={"cann": ">=8.2.RC1"})]
    assert merged_affects(cases) == {"cann": [">=8.2.RC1", "<8.1.RC1"]}
