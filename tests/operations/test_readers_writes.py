"""A reader is told "done" only of what is stored."""

import pytest

from benchmarks.node import new_session
from tests.operations.portal import log_of, name_of
from tests.web.logs import fields_of, page_of

pytestmark = pytest.mark.processes

REMARK = "a remark that was shared by mistake"


def test_under_an_imports_lock_nothing_claims_to_be_done_and_withdrawn_text_goes(make_portal):
    portal = make_portal(LOCK_SECONDS="1")
    with portal.serving(), new_session() as reader:
        page = page_of(reader.post(portal.address, {"log": f"{REMARK}\n{log_of(1)}"}))
        form = fields_of(page.select_one("#share form")) | {"outcome": "fixed"}
        link = reader.post(f"{portal.address}/result/share/", form).url

        with portal.write_lock():
            for action in ("share", "send", f"feedback/{name_of(1)}"):
                reply = reader.post(f"{portal.address}/result/{action}/", form)
                assert (reply.status_code, "nothing was saved" in reply.text) == (503, True)
                assert REMARK in reply.text
            refused = reader.post(f"{link}withdraw/", form)
            assert (refused.status_code, "is not withdrawn" in refused.text) == (503, True)
        assert reader.get(link).status_code == 200

        def holders():
            files = portal.data.glob("faultbook.sqlite3*")
            return [each.name for each in files if REMARK.encode() in each.read_bytes()]

        assert holders()
        assert "The link is withdrawn" in reader.post(f"{link}withdraw/", form).text
        assert holders() == []
        assert reader.get(link).status_code == 404
