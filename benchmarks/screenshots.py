"""How many answers survive being drawn as a screenshot and read again."""

import argparse
import hashlib
import json
import random
import time
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks.accuracy import SHARED, Evaluation, Row
from benchmarks.harness import report, scratch_portal, store
from benchmarks.rendering import Look, screenshot
from kb.logs.log_file import LogFile

_DEJAVU = "DejaVu Sans Mono"
LOOKS = {
    "light": Look(_DEJAVU, 14),
    "dark, wrapped": Look(size=18, is_dark=True, columns=100),
    "light JPEG, wrapped": Look(size=16, columns=80, jpeg_quality=70),
    "dark JPEG, wrapped": Look(_DEJAVU, 15, True, 120, jpeg_quality=60),
    "shrunk JPEG, wrapped": Look(_DEJAVU, 16, True, 100, jpeg_quality=45, scale=0.65),
    "tilted JPEG, wrapped": Look(_DEJAVU, 20, False, 90, jpeg_quality=75, tilt=1.5),
}
_MAX_CHARACTERS = 900
_CHINESE_PROMPT = "[root@节点1 训练]# bash 启动训练.sh\n正在加载模型权重，请稍候\n"


def _pictures(pastes: list[Row], start: int, count: int) -> Iterator[tuple[Row, str, str]]:
    short = [each for each in pastes if len(each["log"]) <= _MAX_CHARACTERS]
    random.Random(1).shuffle(short)
    for number, paste in list(enumerate(short))[start : start + count]:
        log = _CHINESE_PROMPT + paste["log"] if number % 5 == 0 else paste["log"]
        yield paste, log, list(LOOKS)[number % len(LOOKS)]


@cache
def _engine() -> Any:
    from kb.logs.pictures.recognising import load_engine

    return load_engine()


def _boxes(picture: bytes, kept: Path) -> Any:
    from kb.logs.pictures.recognising import recognise

    file = kept / f"{hashlib.sha256(picture).hexdigest()}.json"
    if not file.exists():
        engine, start = _engine(), time.process_time()
        boxes = recognise(picture, engine)
        file.write_text(json.dumps({"boxes": boxes, "seconds": time.process_time() - start}))
    return json.loads(file.read_text())


def _blurred_numbers(kept: Path, pictures: int) -> Counter[str]:
    """Codes in letters 6 to 8 pixels high, at which the models begin to misread digits."""
    from kb.logs.pictures.layout import as_log

    counts: Counter[str] = Counter()
    for seed in range(pictures):
        chance = random.Random(seed)
        codes = [str(chance.randrange(10**5, 10**6)) for _ in range(15)]
        log = "\n".join(f"call {n:02} failed, error code is {code}" for n, code in enumerate(codes))
        font = _DEJAVU if seed % 2 else Look.font
        scale = chance.uniform(0.4, 0.52)
        look = Look(font, is_dark=seed % 4 > 1, jpeg_quality=35, scale=scale)
        file = as_log(_boxes(screenshot(log, look), kept)["boxes"])
        for word, rival in zip(
            file.text.split(), (file.second_reading or "").split(), strict=False
        ):
            if len(word) > 4 and word.isdecimal():
                is_right = word in codes
                counts[
                    f"{'right' if is_right else 'wrong'}, {'clear' if word == rival else 'unclear'}"
                ] += 1
    return counts


def _compare(cases: str, pictures: list[tuple[Row, LogFile]]) -> None:
    from kb.diagnosis import Question, diagnose

    def sure_case(question: Question) -> str | None:
        answer = diagnose(question).answer
        return answer.matches[0].case.slug if answer.verdict == "match" else None

    sure = kept = wrong = 0
    for paste, picture in pictures:
        typed, seen = sure_case(Question(paste["log"])), sure_case(Question(files=[picture]))
        sure += typed in paste["expect"]
        kept += typed in paste["expect"] and seen == typed
        wrong += seen not in (None, typed, *paste["expect"])
        if seen != typed:
            print(f"  {paste['id']}: {typed} became {seen}")
    report(f"{cases}: sure answers kept", f"{kept}/{sure}", ">= 85%", kept >= 0.85 * sure)
    report(f"{cases}: made sure and wrong", f"{wrong}/{len(pictures)}", "0", not wrong)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--start", type=int, default=0)
    parser.add_argument("--count", type=int, default=56)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the models' output")
    options, _others = parser.parse_known_args()
    if not SHARED.is_dir():
        print("Screenshots: not measured, as ../shared is absent.")
        return
    with scratch_portal() as folder:
        from kb.catalogue import load_catalogue
        from kb.logs.pictures.layout import as_log
        from kb.models import Case

        evaluation, kept = Evaluation(SHARED), options.keep or folder
        pictures, seconds = [], []
        for paste, log, look in _pictures(evaluation.pastes, options.start, options.count):
            read = _boxes(screenshot(log, LOOKS[look]), kept)
            pictures.append((paste | {"log": log}, as_log(read["boxes"])))
            seconds.append(read["seconds"])
        store(evaluation.cases)
        _compare("One example a case", pictures)
        Case.objects.all().delete()
        load_catalogue()
        _compare("The shipped catalogue", pictures)
        print("Blurred numbers:", dict(_blurred_numbers(kept, 16)))
        print(f"CPU seconds a picture: {min(seconds):.1f} to {max(seconds):.1f}")


if __name__ == "__main__":
    main()
