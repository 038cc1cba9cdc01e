"""What it costs to receive logs: forms, decoding, many files, streaming and redaction."""

import gzip
import io
import re
import tarfile
from collections.abc import Callable
from functools import partial
from urllib.parse import parse_qsl, quote_plus

from benchmarks.catalogue import progress_lines
from benchmarks.harness import median_times, peak_memory, report, scratch_portal
from kb.logs.decoding import decode
from kb.logs.files import Limits
from kb.logs.redaction import redact
from kb.logs.text import Text, read_texts

_Jobs = dict[str, Callable[[], object]]

MB = 10**6
_CHINESE = "RuntimeError: 设备初始化失败，驱动未加载\n"
# Each makes one of redaction's patterns start again and again.
_AWKWARD = ('password="', "key=", "token=a,bb=c&", "Cookie: ", "secret: |\n", "://a:", "1.", "aA1")


def _tar(files: int, content: bytes) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for _ in range(files):
            entry = tarfile.TarInfo("plog.log")
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


def _stream(data: bytes) -> int:
    texts = read_texts([("job", io.BytesIO(data))], Limits())
    return sum(len(block) for each in texts if isinstance(each, Text) for block in each.blocks)


def _forms() -> None:
    from kb.intake.forms import read_form

    body = f"log={quote_plus(_CHINESE * 80_000)}"
    jobs: _Jobs = {
        "own": partial(read_form, body.encode(), 9),
        "standard": partial(parse_qsl, body),
    }
    times = median_times(jobs, 3)
    own, standard = (peak_memory(job) for job in jobs.values())
    figure = f"{standard / MB:.0f} MB, {standard / own:.0f}x"
    report("a form with 4 MB of log: memory, parse_qsl / own", figure, "> 3x", standard > 3 * own)
    ratio = times["standard"] / times["own"]
    report("a form with 4 MB of log: time, parse_qsl / own", f"{ratio:.1f}x", "> 1x", ratio > 1)


def _reading() -> None:
    from kb.intake import read_uploads
    from kb.signatures import extract_signature

    paste = progress_lines(20_000) + _CHINESE
    jobs: _Jobs = {
        "decode": partial(decode, paste.encode()),
        "read": partial(extract_signature, paste),
    }
    times = median_times(jobs, 21)
    ratio = times["decode"] / times["read"]
    figure = f"{times['decode'] * 1000:.1f} ms, {ratio:.2f}x"
    report("20 KB: decoding / extracting the signature", figure, "<= 0.5x", ratio <= 0.5)

    def upload(data: bytes) -> object:
        return read_uploads([("job.tar", io.BytesIO(data))])

    tars = {str(files): partial(upload, _tar(files, _CHINESE.encode())) for files in (1024, 4096)}
    times = median_times(tars, 3)
    growth = times["4096"] / times["1024"]
    figure = f"{times['4096']:.1f} s, {growth:.1f}x"
    report("files of one name: time, 4,096 / 1,024", figure, "~4x", growth < 6)

    piece = gzip.compress(progress_lines(10 * MB).encode(), 1)
    small, large = (peak_memory(partial(_stream, piece * count)) for count in (2, 20))
    figure = f"{large / MB:.0f} MB, {large / small:.1f}x"
    report("streaming a .gz: memory, 200 MB / 20 MB", figure, "~1x", large < 1.5 * small)


def _redaction() -> None:
    log = progress_lines(MB)
    jobs: _Jobs = {
        "redact": partial(redact, log),
        "re": partial(re.sub, r"0x[0-9a-f]+|\d+", "0", log),
    }
    times = median_times(jobs, 3)
    ratio = times["redact"] / times["re"]
    report(
        "redacting 1 MB / re.sub", f"{times['redact']:.2f} s, {ratio:.0f}x", "<= 30x", ratio <= 30
    )
    growths = []
    for unit in _AWKWARD:
        sizes = {str(size): partial(redact, unit * size) for size in (3000, 12_000)}
        times = median_times(sizes, 3)
        growths.append(times["12000"] / times["3000"])
    report(
        "redacting awkward text: time, 4 parts / 1", f"{max(growths):.1f}x", "~4x", max(growths) < 7
    )


def main() -> None:
    with scratch_portal():
        _forms()
        _reading()
        _redaction()


if __name__ == "__main__":
    main()
