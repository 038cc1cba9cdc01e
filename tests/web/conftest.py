import pytest
import yaml

from kb.assets import asset_folder
from tests.web.logs import CAUSE, page_of


@pytest.fixture
def widget(make_case):
    return make_case(
        "The widget library is missing",
        slug="libwidget-missing",
        component="cann",
        symptom="Importing `widget` fails.",
        cause="The environment script was not sourced.",
        resolution="1. Source it:\n   ```bash\n   source set_env.sh\n   ```\n2. Run again.",
        resolution_status="confirmed",
        signature={"all": ["libwidget.so: cannot open shared object file"]},
        logs=[CAUSE],
        affects={"cann": ">=8.0.RC1,<8.1.RC1"},
        tags=["install"],
        sources=[{"url": "https://example.org/issues/1", "title": "The first report"}],
        translations={"zh-hans": {"title": "缺少 widget 动态库", "resolution": "先加载环境变量。"}},
    )


@pytest.fixture(scope="session")
def shipped_records():
    paths = asset_folder("fixtures").glob("packs/*/cases/**/*.yaml")
    files = (yaml.load(path.read_bytes(), yaml.CBaseLoader) for path in paths)
    return {record["slug"]: record for records in files for record in records}


@pytest.fixture
def ship(make_case, shipped_records):
    """Publish these cases of the shipped catalogue."""
    return lambda *slugs: [make_case(**shipped_records[slug]) for slug in slugs]


@pytest.fixture
def paste(client, db):
    """Paste text into the box, and give the page that answers."""

    def send(text, **headers):
        response = client.post("/", {"log": text}, headers=headers)
        assert response.status_code == 200
        return page_of(response)

    return send
