import gzip
import io
import random
import tarfile
import zipfile

import pytest

from kb.intake import MAX_FILES, LogRefusedError, LogTooLargeError, read_paste, read_uploads

LOG = "ValueError: 权重文件校验失败\n" * 5


def read(data, name="job.log"):
    return [(log.name, log.text) for log in read_uploads([(name, io.BytesIO(data))]).logs]


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return stream.getvalue()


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

    assert read(upload, "logs.zip") == [("r0.log", "zero"), ("r1.log", "one")]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "empty"),
        (random.Random(1).randbytes(5000), "binary"),
        (gzip.compress(LOG.encode())[:-12], "damaged"),
        (zipped({f"{n}.log": "x" for n in range(MAX_FILES + 1)}), "more than 200 files"),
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
