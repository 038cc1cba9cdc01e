"""Uploads with their folders, which tell one host's logs from another's."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, TypeAlias

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, QueryDict
from django.http.multipartparser import MultiPartParser
from django.utils.datastructures import MultiValueDict

Files: TypeAlias = "MultiValueDict[str, UploadedFile[Any]]"

_SEPARATOR = "\u2215"  # it looks like a slash, and Django's own cleaning lets it through


class FolderKeepingParser(MultiPartParser):
    """Django cuts a file's name to its last part, lest it be used as a path. Ours never is."""

    def sanitize_file_name(self, file_name: str) -> str | None:
        joined = file_name.replace("\\", "/").replace("/", _SEPARATOR)
        return super().sanitize_file_name(joined[-255:])


@contextmanager
def read_form(request: HttpRequest) -> Iterator[tuple[QueryDict, Files]]:
    """In place of `request.POST` and `request.FILES`, which must not have been read."""
    if request.content_type != "multipart/form-data":
        yield request.POST, MultiValueDict()
        return
    parser = FolderKeepingParser(request.META, request, request.upload_handlers, request.encoding)
    form, files = parser.parse()
    try:
        yield form, files
    finally:
        for _name, upload in (*named_uploads(files), *named_uploads(files, baseline=True)):
            upload.close()


def named_uploads(files: Files, *, baseline: bool = False) -> list[tuple[str, IO[bytes]]]:
    """Those of the run in question, under any field's name, or else those of a good run."""
    chosen = (each for field, each in files.lists() if (field == "baseline") == baseline)
    uploads: list[Any] = [upload for each in chosen for upload in each]
    return [(upload.name.replace(_SEPARATOR, "/"), upload) for upload in uploads]
