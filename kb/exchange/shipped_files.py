"""Reads the catalogue's files, which every first start waits for."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from rest_framework.serializers import ValidationError

from kb.assets import asset_folder
from kb.exchange.problems import CaseFileError, numbered_records
from kb.exchange.record_fields import checked_fields, sentences
from kb.exchange.yaml_files import read_trusted_yaml
from kb.models import Case
from kb.models.parallel import map_on_cores
from kb.records import CaseRecord, apply_record, to_record

_FILES_PER_PROCESS = 10
_SCHEMA = CaseRecord()


class Offer(NamedTuple):
    """A case as this release ships it."""

    case: Case
    digest: str
    place: str


def shipped_files(folder: Path | None = None) -> dict[str, bytes]:
    pattern = "**/*.yaml" if folder else "**/cases/**/*.yaml"
    folder = folder or asset_folder("fixtures")
    paths = sorted(folder.glob(pattern))
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def fingerprint_of(files: Mapping[str, bytes]) -> str:
    return hashlib.sha256(b"\0".join(files.values())).hexdigest()


def offers_in(files: Mapping[str, bytes]) -> dict[str, Offer]:
    offers: dict[str, Offer] = {}
    for in_file in map_on_cores(_read, list(files.items()), min_share=_FILES_PER_PROCESS):
        for offer in in_file:
            if offers.setdefault(offer.case.slug, offer) is not offer:
                raise CaseFileError(f"{offer.place}: slug: another shipped case has it too.")
    return offers


def digest_of(case: Case) -> str:
    """Empty fields are left out, so that a later release can add fields."""
    record = {name: value for name, value in to_record(case).items() if value}
    return hashlib.sha256(json.dumps(record, sort_keys=True).encode()).hexdigest()


def _read(file: tuple[str, bytes]) -> list[Offer]:
    name, data = file
    offers = []
    for record in numbered_records(name, read_trusted_yaml(name, data)):
        try:
            case = apply_record(Case(), checked_fields(record, _SCHEMA))
        except ValidationError as error:
            raise CaseFileError(*sentences(record, error)) from error
        offers.append(Offer(case, digest_of(case), record.place))
    return offers
