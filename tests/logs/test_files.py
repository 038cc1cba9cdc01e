import bz2
import gzip
import io
import lzma
import os
import random
import tarfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kb.logs.archives import zstd
from kb.logs.files import Limits, TooManyBytesError, TooManyFilesError
from kb.logs.text import Text, read_texts
from tests.logs.packing import tarred, zipped

LOG = "ValueError: 权重文件校验失败\n"
DATA = LOG.encode()
LONG = "".join(f"step {n} loss {random.Random(n).random()}\n" for n in range(9000))
COMPRESSORS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd.compress}


class Pipe(io.BytesIO):
    def seekable(self):
        return False

    def seek(self, *_):
        raise OSError


def outcome(sources, **limits):
    return [
        (each.place.name, "".join(each.blocks) if isinstance(each, Text) else each.reason)
        for each in read_texts(sources, Limits(**limits))
    ]


def read(data, name="a", **limits):
    return outcome([(name, io.BytesIO(data))], **limits)


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_each_compression_is_read_alone_and_around_a_tar(suffix):
    compress = COMPRESSORS[suffix]

    assert read(compress(DATA) * 2, f"x.log.{suffix}") == [("x.log", LOG * 2)]
    assert read(compress(tarred({"./r0/x.log": DATA}))) == [("a/r0/x.log", LOG)]


@pytest.mark.parametrize(
    "method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA]
)
def test_each_method_of_a_zip_is_read_even_from_a_pipe(method):
    data = zipped({"r0/": "", "r0/x.log": LOG}, method)

    assert read(data) == outcome([("a", Pipe(data))]) == [("a/r0/x.log", LOG)]


@pytest.mark.parametrize(
    ("method", "cut"),
    [
        (zipfile.ZIP_DEFLATED, None),
        (zipfile.ZIP_DEFLATED, -30),
        (zipfile.ZIP_BZIP2, None),
        (zipfile.ZIP_LZMA, None),
    ],
)
def test_a_bomb_in_a_zip_stops_at_the_limit(method, cut):
    with pytest.raises(TooManyBytesError):
        read(zipped({"x": bytes(2**21)}, method)[:cut], inflated_bytes=2**20)


def test_files_are_counted_but_not_those_of_macos():
    files = {"x.log": DATA, "._x.log": b"\0\5", "__MACOSX/r/y": b"\0", "r/.DS_Store": b"\0\1"}

    assert read(tarred(files), files=1) == read(zipped(files), files=1) == [("a/x.log", LOG)]
    assert read(b"\0\5", "._x.log") == []
    with pytest.raises(TooManyFilesError):
        read(tarred({"x": DATA, "y": b""}), files=1)


def test_deep_nesting_is_read_and_past_the_limit_named():
    data = DATA
    for _ in range(7):
        data = gzip.compress(tarred({"n": data}))

    assert read(data) == [("a" + "/n" * 7, LOG)]
    assert read(data, depth=4) == [("a/n/n", "too_deep")]


@pytest.mark.parametrize(
    "pack",
    [
        tarred,
        zipped,
        lambda files: zipped(files, zipfile.ZIP_STORED),
        lambda files: gzip.compress(tarred(files)),
        lambda files: lzma.compress(tarred(files), preset=0),
    ],
)
def test_a_cut_off_archive_keeps_what_came_before_and_says_so(pack):
    data = pack({"x.log": DATA, "y.log": LONG.encode()})

    first, (name, text), *rest = read(data[: len(data) // 2])

    assert (first, name) == (("a/x.log", LOG), "a/y.log")
    assert LONG.startswith(text)
    assert len(text) > 0.45 * len(LONG)
    assert rest == [("a/y.log", "cut_off"), ("a", "cut_off")]


def test_a_streamed_zip_without_its_directory_is_read():
    class Sink(Pipe):
        def tell(self):
            raise OSError

    sink = Sink()
    with zipfile.ZipFile(sink, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in {"r/": "", "r/._x": LONG, "r/x": LOG, "r/y": LOG}.items():
            archive.writestr(name, data)

    assert read(sink.getvalue()[:-30]) == [("a/r/x", LOG), ("a/r/y", LOG), ("a", "cut_off")]


def test_a_tar_cut_between_two_files_says_so():
    assert read(tarred({"x": DATA, "y": DATA})[:1024]) == [("a/x", LOG), ("a", "cut_off")]


def test_a_gz_without_its_trailer_is_read_whole():
    assert read(gzip.compress(DATA)[:-8], "x.gz") == [("x", LOG), ("x", "cut_off")]


def test_what_is_no_log_is_named_with_its_reason():
    locked = bytearray(zipped({"x": LOG}))
    locked[locked.index(b"PK\x01\x02") + 8] |= 1
    files = {
        "empty": b"",
        "blank": b"\xef\xbb\xbf \n",
        "core": random.Random(1).randbytes(5000),
        "latest": (tarfile.SYMTYPE, "/etc/hostname"),
        "twin": (tarfile.LNKTYPE, "core"),
        "fifo": (tarfile.FIFOTYPE, ""),
        "x.7z": b"7z\xbc\xaf\x27\x1c\0\4",
        "x.rar": b"Rar!\x1a\x07\x01\0",
        "x.docx": zipped({"word/document.xml": "<a/>"}),
        "none.zip": zipped({}),
        "locked.zip": bytes(locked),
    }

    assert [reason for _, reason in read(tarred(files))] == [
        *("empty", "empty", "binary", "link", "link", "special"),
        *("unsupported", "unsupported", "binary", "empty", "encrypted"),
    ]


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_chinese_names_are_readable(encoding):
    name = "训练日志/节点一.log"
    raw = name.encode(encoding)
    unmarked = zipped({"n" * len(raw): LOG}).replace(b"n" * len(raw), raw)
    tar = tarred({name: DATA}, encoding=encoding, format=tarfile.GNU_FORMAT)

    assert read(unmarked) == read(tar) == [(f"a/{name}", LOG)]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16-le"])
@pytest.mark.parametrize("hole", [4096, 3 * 2**20])
def test_blocks_of_nuls_are_left_out(encoding, hole):
    data, nuls = LOG.encode(encoding), bytes(hole)

    assert read(data + nuls + data) == [("a", LOG * 2)]
    assert read(nuls + data) == read(data + nuls) == [("a", LOG)]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
def test_a_long_log_comes_in_blocks_of_whole_lines(encoding):
    text = LONG * 4 + LOG * 40_000
    log = next(texts := read_texts([("a", Pipe(text.encode(encoding)))], Limits()))

    blocks = list(log.blocks)

    assert "".join(blocks) == text
    assert len(blocks) > 2
    assert all(block.endswith("\n") for block in blocks)
    assert list(texts) == []


def test_a_folder_is_walked_in_order_once_and_without_waiting_on_a_pipe(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    job = Path("job")
    (job / "w1").mkdir(parents=True)
    (job / "w1/r.log.gz").write_bytes(gzip.compress(DATA))
    (job / "w1/up").symlink_to("..")
    (job / "gone").symlink_to("nowhere")
    (job / ".DS_Store").write_bytes(b"\0")
    os.mkfifo(job / "pipe")

    assert outcome([job, job / "missing"]) == [
        ("job/pipe", "special"),
        ("job/w1/r.log", LOG),
        ("job/gone", "link"),
        ("job/w1/up", "link"),
        ("job/missing", "unreadable"),
    ]


@given(
    st.sampled_from(
        [
            tarred({"x" * 120: DATA, "y.xz": lzma.compress(DATA)})[:3600],
            zipped({"x": DATA, "y.zst": zstd.compress(DATA)}),
            zipped({"x": DATA}, zipfile.ZIP_LZMA),
            zipped({"x": DATA}, zipfile.ZIP_BZIP2),
        ]
    ),
    st.integers(0, 3600),
    st.binary(min_size=1, max_size=4),
)
def test_no_damage_to_an_archive_sinks_the_file_beside_it(data, position, damage):
    position %= len(data)
    damaged = data[:position] + damage + data[position + len(damage) :]

    assert outcome([("a", io.BytesIO(damaged)), ("b", io.BytesIO(DATA))])[-1] == ("b", LOG)
