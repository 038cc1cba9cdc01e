"""Screenshots. Only the first two tests run the models; the others give what those would find."""

import io
import os
import struct
import zipfile
import zlib
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from filelock import FileLock
from PIL import Image

from benchmarks.rendering import Look, screenshot
from kb.diagnosis import Question, diagnose
from kb.diagnosis.excerpting import redacted
from kb.diagnosis.snapshot import resumed, snapshot_of
from kb.intake import LogRefusedError
from kb.logs.pictures import reading
from kb.logs.pictures.layout import as_log
from kb.logs.pictures.recognising import load_engine
from kb.presentation.data import answer_data
from kb.presentation.terminal import report_text
from kb.records import save_case
from tests.logs.pictures import PNG, box, fake_models
from tests.web.logs import fields_of, page_of

ERROR = "RuntimeError: the widget stream failed to synchronize, error code is 507014"


@pytest.fixture
def case(make_case):
    signature = {"all": ["widget stream failed to synchronize", "507014"]}
    return make_case("The widget times out", slug="widget", signature=signature, logs=[ERROR])


@pytest.fixture
def sees(monkeypatch):
    return lambda *boxes: fake_models(monkeypatch, boxes)


def ask(text="", **files):
    uploads = [(name, io.BytesIO(data)) for name, data in files.items()]
    return answer_data(diagnose(Question.read(text, uploads)))


def reasons(answer):
    return {each["file"]: each["reason"] for each in answer["skipped"]}


def zipped(**files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def test_a_dark_wrapped_jpeg_sent_to_the_api_is_read_and_diagnosed(client, case):
    look = Look(is_dark=True, columns=48, jpeg_quality=70)
    picture = screenshot(f"正在加载模型\n{ERROR}", look)
    answer = client.post("/api/v1/match/", picture, content_type="image/jpeg").json()
    assert answer["pictures"][0]["text"] == f"正在加载模型\n{ERROR}"
    assert (answer["verdict"], answer["matches"][0]["slug"]) == ("match", "widget")


def test_a_photograph_is_turned_upright_as_its_camera_says(case):
    photograph = Image.open(io.BytesIO(screenshot(ERROR, Look(tilt=2)))).rotate(90, expand=True)
    exif = Image.Exif()
    exif[0x0112] = 6
    photograph.save(file := io.BytesIO(), "JPEG", exif=exif)
    assert ask(photo=file.getvalue())["verdict"] == "match"


def test_the_models_are_loaded_from_disk_with_telemetry_off(monkeypatch):
    """Without a model's path rapidocr may download it."""
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "0")
    settings = load_engine().cfg
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
    assert all(Path(model.model_path).is_file() for model in (settings.Det, settings.Rec))


def test_boxes_become_rows_with_their_indentation_and_lost_spaces():
    log = as_log(
        [
            box("Error 2", row=2, column=11),
            box("Traceback (most recent call last):"),
            box('File "train.py", line 3', row=1, column=2, drop_spaces=True),
            box("gmake: ***", row=2),
        ]
    )
    lines = [
        "Traceback (most recent call last):",
        '  File "train.py", line 3',
        "gmake: *** Error 2",
    ]
    assert log.text.split("\n") == lines
    assert log.second_reading == log.text


@pytest.mark.parametrize("columns", range(44, 58))
def test_a_line_is_joined_wherever_the_terminal_broke_it(columns):
    line = ERROR + ERROR.replace("RuntimeError:", " and then") * 2
    parts = [line[at : at + columns] for at in range(0, len(line), columns)]
    assert as_log([box(part, row=row) for row, part in enumerate(parts)]).text == line


@pytest.mark.parametrize(
    ("after", "whole"), [("space left", "no space left"), ("de left", "node left")]
)
def test_known_words_tell_whether_a_line_was_broken_at_a_space(after, whole):
    assert as_log([box(f"{ERROR}: no"), box(after, row=1)]).text == f"{ERROR}: {whole}"


@pytest.mark.parametrize("after", ["2025-01-02 10:00:00 done", "Segmentation fault", "OSError: no"])
def test_the_longest_line_is_not_joined_to_the_next(after):
    assert as_log([box(ERROR), box(after, row=1)]).text == f"{ERROR}\n{after}"


def test_o_and_zero_are_told_apart_by_their_words():
    log = as_log([box("[ERR0R] [INF0] EIO006 5O7O14 NPU0 ERR00100 Ox1f")])
    assert log.text == "[ERROR] [INFO] EI0006 507014 NPU0 ERR00100 0x1f"


@pytest.mark.parametrize(
    "doubt",
    [
        {"again": ERROR.replace("507014", "507018")},
        {"again": ERROR.replace("507014", "50714")},
        {"faint": "4"},
        {"faint": "e"},  # a blurred picture, whose digits only seem clear
    ],
)
def test_a_doubtful_deciding_number_makes_a_case_only_possible(case, sees, doubt):
    sees(box(ERROR, **doubt))
    answer = ask(shot=PNG)
    assert (answer["verdict"], answer["matches"][0]["reasons"][0]) == (
        "possible",
        "picture_unclear",
    )
    assert answer["pictures"][0]["unclear"] == [{"line": 1, "text": "507014"}]
    assert answer["signature"]["codes"] == []
    assert f"1 | {ERROR}" in report_text(answer)
    assert "Hard to read: 507014" in report_text(answer)


def test_a_doubtful_number_that_decides_nothing_costs_only_itself(case, sees):
    sees(box("torch 2.1.0"), box("CANN 8.0.RC2", row=1, again="CANN 8.0.RC3"), box(ERROR, row=2))
    answer = ask(shot=PNG)
    assert (answer["verdict"], answer["environment"]) == ("match", {"torch": "2.1.0"})


def test_a_shared_result_stays_unsure_when_its_case_is_edited(case, sees):
    sees(box(ERROR, faint="4"))
    shared = redacted(diagnose(Question.read("", [("shot", io.BytesIO(PNG))])))
    case.resolution = "Restart the widget."
    save_case(case)
    assert resumed(shared.excerpt, snapshot_of(shared)).answer.verdict == "possible"


def test_a_doubtful_rank_is_not_blamed(case, sees):
    sees(box(f"[rank3]: {ERROR}"))
    assert ask(shot=PNG)["signature"]["first_rank"] == 3
    sees(box(f"[rank3]: {ERROR}", again=f"[rank8]: {ERROR}"))
    answer = ask(shot=PNG)
    assert (answer["signature"]["first_rank"], answer["job"]["culprits"]) == (None, [])


def test_the_page_shows_the_text_to_be_corrected_and_asked_again(client, case, sees):
    sees(box(ERROR.replace("507014", "507074"), faint="4"))
    sent = {"log": "<b>why?</b>", "file": SimpleUploadedFile("shot.png", PNG)}
    page = page_of(client.post("/", sent))
    assert page.select_one("[data-verdict]")["data-verdict"] != "match"
    typed = fields_of(page.select_one("#picture-text").find_parent("form"))["log"]
    assert typed == f"<b>why?</b>\n{ERROR.replace('507014', '507074')}"
    page = page_of(client.post("/", {"log": typed.replace("507074", "507014")}))
    assert page.select_one("[data-verdict]")["data-verdict"] == "match"


def test_pictures_that_lie_among_logs_are_named_and_not_read(case, sees):
    readings = sees(box(ERROR))
    answer = ask(job=zipped(a=PNG, b="step 1\n", c=PNG), **{"run/loss.png": PNG})
    assert reasons(answer) == dict.fromkeys(["a", "c", "run/loss.png"], "picture")
    assert not readings


def test_pictures_are_read_when_given_by_themselves_or_packed_with_no_log(case, sees):
    sees(box(ERROR))
    assert ask(log=b"step 1\n", shot=PNG)["verdict"] == "match"
    assert ask("see these", shots=zipped(a=PNG))["verdict"] == "match"


def test_only_four_pictures_are_read(case, sees):
    readings = sees(box(ERROR))
    answer = ask(**dict.fromkeys("abc", PNG), more=zipped(**dict.fromkeys("def", PNG)))
    assert len(readings) == 4
    assert reasons(answer) == dict.fromkeys("ef", "picture_too_many")


def claiming(width, height):
    header = b"IHDR" + struct.pack(">II", width, height) + PNG[24:29]
    return PNG[:12] + header + struct.pack(">I", zlib.crc32(header)) + PNG[33:]


@pytest.mark.parametrize(
    ("data", "sentence"),
    [
        (claiming(8000, 8000), "52 megapixels"),
        (claiming(100_000, 100_000), "52 megapixels"),
        (PNG + bytes(20 * 2**20), "20 MiB"),
        (PNG[:20], "damaged picture"),
        (b"\0\0\0\x18ftypheic" + bytes(50), "Save it as PNG or JPEG"),
    ],
    ids=["large", "bomb", "heavy", "cut", "heic"],
)
def test_a_bad_picture_is_refused_before_the_models_run(db, sees, data, sentence):
    readings = sees(box(ERROR))
    with pytest.raises(LogRefusedError, match=sentence):
        ask(shot=data)
    assert not readings


def test_a_picture_whose_pixels_are_cut_off_is_called_damaged(db):
    with pytest.raises(LogRefusedError, match="shot is a damaged picture"):
        ask(shot=screenshot(ERROR, Look())[:400])


def test_a_picture_with_no_text_is_named(db, sees):
    sees()
    with pytest.raises(LogRefusedError, match="shot is a picture in which no text was found"):
        ask(shot=PNG)


def test_without_the_extra_a_picture_is_named_with_how_to_get_it(case, monkeypatch):
    monkeypatch.setattr(reading, "find_spec", lambda name: None)
    answer = ask(ERROR, shot=PNG)
    assert answer["verdict"] == "match"
    assert "pip install '.[ocr]'" in answer["skipped"][0]["why"]


def test_a_third_reading_at_once_is_told_to_come_back(client, case, sees, data_folder, monkeypatch):
    sees(box(ERROR))
    monkeypatch.setattr(reading, "_WAIT_SECONDS", 0)
    with FileLock(data_folder / "picture-0.lock"):
        assert ask(shot=PNG)["verdict"] == "match"
        with FileLock(data_folder / "picture-1.lock"):
            response = client.post("/api/v1/match/", PNG, content_type="image/png")
    assert (response.status_code, response.json()["code"]) == (503, "pictures_busy")


def test_a_reading_that_takes_too_long_is_ended(db, monkeypatch):
    monkeypatch.setattr(reading, "_READING_SECONDS", 0.001)
    with pytest.raises(LogRefusedError, match="too much text to read in time"):
        ask(shot=PNG)
