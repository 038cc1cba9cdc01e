"""What the models would find in a picture, for the tests that need not run them."""

import io
import json

from PIL import Image

from kb.logs.pictures import reading

_CELL, _LEADING = 8, 20
Image.new("RGB", (4, 4)).save(_file := io.BytesIO(), "PNG")
PNG = _file.getvalue()


def box(text, row=0, column=0, again=None, faint="", drop_spaces=False):
    left, right = column * _CELL, (column + len(text)) * _CELL
    top, bottom = row * _LEADING, (row + 1) * _LEADING
    return {
        "corners": [[left, top], [right, top], [right, bottom], [left, bottom]],
        "readings": [
            [
                (character, (at + 0.5) / len(read), 0.7 if character in faint else 0.99)
                for at, character in enumerate(read)
                if not (drop_spaces and character == " ")
            ]
            for read in (text, again or text)
        ],
    }


def fake_models(monkeypatch, boxes):
    """Returns the list of the pictures that reach them."""
    pictures = []

    def recognised(data):
        pictures.append(data)
        return json.dumps({"boxes": boxes})

    monkeypatch.setattr(reading, "_recognised", recognised)
    return pictures
