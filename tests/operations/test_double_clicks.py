import re
from concurrent.futures import ThreadPoolExecutor

import pytest

pytestmark = pytest.mark.processes


def test_a_form_that_reaches_two_workers_at_once_is_taken_once(make_portal):
    portal = make_portal()
    with (
        portal.serving("serve", "--no-catalogue", "--workers", 2),
        portal.curator_session() as session,
        ThreadPoolExecutor(4) as pool,
    ):
        for model, typed in (
            ("case", {"title": "twin"}),
            ("apikey", {"name": "twin", "scope": "read"}),
        ):
            listing = f"{portal.address}/admin/kb/{model}/"
            form = session.get(f"{listing}add/").text
            typed["csrfmiddlewaretoken"] = re.search(r'csrfmiddlewaretoken" value="(\w+)', form)[1]
            answers = [pool.submit(session.post, f"{listing}add/", typed) for _ in range(4)]
            assert {each.result().status_code for each in answers} == {200}
            assert session.get(f"{listing}?q=twin").text.count('name="_selected_action"') == 1
