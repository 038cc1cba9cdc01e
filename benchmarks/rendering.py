"""Logs drawn as a terminal shows them."""

import io
import subprocess
import unicodedata
from dataclasses import dataclass

from PIL import Image, ImageDraw, ImageFont

_WIDE_FONT = "Noto Sans Mono CJK SC"


@dataclass(frozen=True)
class Look:
    font: str = _WIDE_FONT
    size: int = 16
    is_dark: bool = False
    columns: int = 200
    jpeg_quality: int = 0  # 0 is PNG
    scale: float = 1  # as a chat program shrinks a picture
    tilt: float = 0  # in degrees


def screenshot(log: str, look: Look) -> bytes:
    narrow, wide = _font(look.font, look.size), _font(_WIDE_FONT, look.size)
    cell, leading = narrow.getlength("0"), round(look.size * 1.3)
    rows = wrapped(log, look.columns)
    width = max(sum(map(_cells, row)) for row in rows)
    paper, ink = ("#1e1e1e", "#cccccc") if look.is_dark else ("#ffffff", "#202020")
    picture = Image.new("RGB", (round(width * cell) + 16, len(rows) * leading + 16), paper)
    pen = ImageDraw.Draw(picture)
    for number, row in enumerate(rows):
        column = 0
        for character in row:
            place = (8 + column * cell, 8 + number * leading + look.size)
            pen.text(place, character, ink, wide if _cells(character) > 1 else narrow, "ls")
            column += _cells(character)
    picture = picture.rotate(look.tilt, Image.Resampling.BICUBIC, expand=True, fillcolor=paper)
    picture = picture.resize(
        (round(picture.width * look.scale), round(picture.height * look.scale))
    )
    file = io.BytesIO()
    picture.save(file, "JPEG" if look.jpeg_quality else "PNG", quality=look.jpeg_quality)
    return file.getvalue()


def wrapped(log: str, columns: int) -> list[str]:
    rows = []
    for line in log.expandtabs().splitlines():
        row, used = "", 0
        for character in line:
            if used + _cells(character) > columns:
                rows.append(row)
                row, used = "", 0
            row, used = row + character, used + _cells(character)
        rows.append(row)
    return rows


def _cells(character: str) -> int:
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def _font(family: str, size: int) -> ImageFont.FreeTypeFont:
    command = ["fc-match", "--format", "%{index} %{file}", family]
    index, _, file = subprocess.check_output(command, text=True).partition(" ")
    return ImageFont.truetype(file, size, int(index))
