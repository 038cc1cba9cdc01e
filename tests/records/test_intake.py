import gzip
import io
import random
import resource
import tarfile
from typing import get_args

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from kb.intake import (
    MAX_FILES,
    LogRefusedError,
    LogTooLargeError,
    Skipped,
    describe_skipped,
    read_paste,
    read_uploads,
)
from kb.logs.files import Reason
from tests.logs.packing import tarred, zipped

LOG = "ValueError: 权重文件校验失败\n" * 5


def read(data, name="job.log"):
    return [(log.name, log.text) for log in read_uploads([(name, io.BytesIO(data))]).logs]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_a_log_reads_the_same_in_each_encoding(encoding):
    assert read(LOG.encode(encoding)) == [("job.log", LOG)]


@pytest.mark.parametrize("stray", [b"\xff", b"\0"])
def test_a_stray_byte_is_no_reason_to_refuse(stray):
    ((_, text),) = read(LOG.encode() + stray + b" end")

    assert text.startswith(LOG)


def test_a_folder_of_logs_is_unpacked_and_its_binary_files_passed_over():
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        for name, data in {"r0.log.gz": gzip.compress(b"zero"), "core": bytes(999)}.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))

    upload = zipped({"plog.tar.gz": stream.getvalue(), "r1.log": "one"})

    assert read(upload, "logs.zip") == [("plog.tar.gz/r0.log", "zero"), ("r1.log", "one")]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "empty"),
        (random.Random(1).randbytes(5000), "binary"),
        (gzip.compress(LOG.encode())[:11], "job.log is cut off or damaged"),
        (zipped({f"{n}.log": "x" for n in range(MAX_FILES + 1)}), "more than 4096 files"),
    ],
    ids=["empty", "binary", "cut off", "too many"],
)
def test_a_refusal_names_its_cause(data, cause):
    with pytest.raises(LogRefusedError, match=cause):
        read(data)


def test_the_limit_counts_bytes_after_unpacking_and_over_all_files(settings):
    settings.FAULTBOOK_MAX_LOG_BYTES = 1000

    assert len(read(zipped({"a": "x" * 500, "b": "x" * 500}))) == 2
    for data in (zipped({"a": "x" * 500, "b": "x" * 501}), gzip.compress(b"x" * 10**7)):
        with pytest.raises(LogTooLargeError):
            read(data)
    with pytest.raises(LogTooLargeError):
        read_paste("错" * 334)


def test_half_a_surrogate_pair_in_a_paste_is_replaced():
    assert read_paste("Error \ud800").text == "Error ?"


def test_carriage_returns_end_lines_only_where_nothing_else_does():
    assert read(b"a\rb\r") == [("job.log", "a\nb\n")]
    assert read(b"10%\r20%\nb") == [("job.log", "10%\r20%\nb")]


def uploaded(files):
    return read_uploads((name, io.BytesIO(data)) for name, data in files)


def test_files_of_one_name_are_told_apart_by_their_archive_or_else_by_a_number():
    archive = tarred({"plog/a.log": b"x"})
    files = [("w0.tar", archive), ("w1.tar", archive), *[("b", b"x"), ("b (2)", b"x"), ("b", b"x")]]

    names = [log.name for log in uploaded(files).logs]

    assert names == ["w0.tar/plog/a.log", "w1.tar/plog/a.log", "b", "b (2)", "b (3)"]
    beside = uploaded([("plog/a.log", b"x"), ("w0.tar", archive)])
    assert [log.name for log in beside.logs] == ["plog/a.log", "w0.tar/plog/a.log"]


def test_bad_files_are_named_and_sink_nothing(settings):
    settings.FAULTBOOK_MAX_LOG_BYTES = 1000
    files = [("core", random.Random(1).randbytes(5000)), ("a\nb", b""), ("c.gz", b"\x1f\x8b\x08")]

    uploads = uploaded([*files, ("job.log", LOG.encode())])

    assert [log.text for log in uploads.logs] == [LOG]
    assert uploads.skipped == [
        Skipped("core", "binary"),
        Skipped("a?b", "empty"),
        Skipped("c.gz", "cut_off"),
    ]


@pytest.mark.parametrize("reason", get_args(Reason))
def test_each_reason_has_a_sentence_that_names_the_file(reason):
    assert describe_skipped(Skipped("100%.log", reason)).startswith("100%.log ")


def test_a_paste_with_a_block_of_nuls_is_a_log():
    assert read_paste(LOG + "\0" * 4096 + LOG).text == LOG * 2


def test_a_form_may_bring_more_files_than_a_process_may_open(rf):
    files = [SimpleUploadedFile(f"{n}.log", b"step 1\n" * 100) for n in range(MAX_FILES)]
    request = rf.post("/", {"file": files})
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (1024, limits[1]))
    try:
        uploads = read_uploads((each.name, each) for each in request.FILES.getlist("file"))
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)

    assert len(uploads.logs) == MAX_FILES
