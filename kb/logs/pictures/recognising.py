"""The program that runs the models: a picture on standard input, its boxes as JSON on output.

It is a process of its own, so that a server's workers never hold the models' memory, and a
reading that takes too long can be ended.
"""

import json
import math
import os
import sys
from pathlib import Path
from typing import Any

from PIL import Image, ImageOps

from kb.logs.pictures.formats import PictureError, opened

_DECODED_PIXELS = 12_000_000
_SEARCHED_PIXELS = 2_500_000  # lines are found in a copy of this size, and read from the whole
_LONGEST_SIDE = 6000
_MARGIN = 16
_MAX_LENGTH = 9000  # of all the boxes, in their heights: about 25,000 characters
# The model sees each line at two widths, and so seldom makes the same mistake twice.
_STRETCHES = (1.0, 1.3)
_THREADS = 2


def recognise(data: bytes, engine: Any = None) -> list[dict[str, Any]]:
    picture = _decoded(data)
    engine = engine or load_engine()
    import numpy as np
    from rapidocr.utils.process_img import get_rotate_crop_image

    pixels = np.ascontiguousarray(np.asarray(picture)[:, :, ::-1])
    boxes = [np.array(each, dtype=np.float32) for each in _find_lines(picture, engine)]
    crops = [get_rotate_crop_image(pixels, each) for each in boxes]
    if sum(each.shape[1] / each.shape[0] for each in crops) > _MAX_LENGTH:
        raise PictureError("picture_too_full")
    return [
        {"corners": box.tolist(), "readings": [_read(crop, each, engine) for each in _STRETCHES]}
        for box, crop in zip(boxes, crops, strict=True)
    ]


def load_engine() -> Any:
    # ONNX Runtime reports to its maker unless this is set before it is loaded.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import rapidocr

    # Given its models' paths, rapidocr never tries to download them.
    models = Path(rapidocr.__file__).with_name("models")
    return rapidocr.RapidOCR(
        params={
            "Det.model_path": str(max(models.glob("*_det_*.onnx"))),
            "Rec.model_path": str(max(models.glob("*_rec_*.onnx"))),
            "Det.limit_type": "max",
            "Det.limit_side_len": _LONGEST_SIDE,
            "Global.use_preprocess_img": False,
            "Global.use_vertical_padding": False,
            "Global.use_cls": False,
            "Global.use_rec": False,
            "Global.return_word_box": True,
            "Global.log_level": "error",
            "EngineConfig.onnxruntime.intra_op_num_threads": _THREADS,
        }
    )


def _decoded(data: bytes) -> Image.Image:
    """Upright, opaque, and with a margin, as a line that touches the edge is not found."""
    picture = opened(data)
    try:
        picture.thumbnail(_scaled(picture, min(1, _fitting(picture, _DECODED_PIXELS))))
        picture = ImageOps.exif_transpose(picture).convert("RGBA")
    except (OSError, ValueError, SyntaxError) as error:
        raise PictureError("picture_damaged") from error
    opaque = Image.new("RGB", picture.size, "gray")  # light and dark letters both show on it
    opaque.paste(picture, mask=picture)
    sample = opaque.resize((32, 32), Image.Resampling.NEAREST)
    colours: Any = sample.getcolors(32 * 32)
    _count, background = max(colours)
    return ImageOps.expand(opaque, _MARGIN, background)


def _find_lines(picture: Image.Image, engine: Any) -> list[Any]:
    scale = min(1, _fitting(picture, _SEARCHED_PIXELS))
    width, height = (max(side, 2 * _MARGIN) for side in _scaled(picture, scale))
    found = getattr(engine(picture.resize((width, height))), "boxes", None)
    back = (picture.width / width, picture.height / height)
    return [] if found is None else [each * back for each in found]


def _read(crop: Any, stretch: float, engine: Any) -> list[tuple[str, float, float]]:
    """Each character, how far along the box it stands, and how sure the model is of it."""
    import numpy as np

    height, width = crop.shape[:2]
    stretched = Image.fromarray(crop).resize((max(1, round(width * stretch)), height))
    read = engine.recognize_txt([np.asarray(stretched)])
    text, words = read.txts[0], read.word_results[0]
    columns = iter(column for word in words.word_cols for column in word)
    glyphs, place = [], 0.0
    for character, confidence in zip(text, words.confs, strict=False):
        if not character.isspace():
            place = (next(columns) + 0.5) / words.line_txt_len
        glyphs.append((character, round(place, 5), confidence))
    return glyphs


def _fitting(picture: Image.Image, pixels: int) -> float:
    return math.sqrt(pixels / (picture.width * picture.height))


def _scaled(picture: Image.Image, scale: float) -> tuple[int, int]:
    scale = min(scale, _LONGEST_SIDE / max(picture.size))
    return max(1, round(picture.width * scale)), max(1, round(picture.height * scale))


def main() -> None:
    try:
        json.dump({"boxes": recognise(sys.stdin.buffer.read())}, sys.stdout)
    except PictureError as error:
        json.dump({"fault": error.fault}, sys.stdout)


if __name__ == "__main__":
    main()
