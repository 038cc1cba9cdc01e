"""Uploads with their folders, which tell one host's logs from another's."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, QueryDict
from django.http.multipartparser import MultiPartParser
from django.utils.datastructures import MultiValueDict

_SEPARATOR = "\u2215"  # it looks like a slash, and Django's own cleaning lets it through


class FolderKeepingParser(MultiPartParser):
    """Django cuts a file's name to its last part, lest it be used as a path. Ours never is."""

    def sanitize_file_name(self, file_name: str) -> str | None:
        joined = file_name.replace("\\", "/").replace("/", _SEPARATOR)
        return super().sanitize_file_name(joined[-255:])


@contextmanager
def read_form(request: HttpRequest) -> Iterator[tuple[QueryDict, list[tuple[str, IO[bytes]]]]]:
    """In place of `request.POST` and `request.FILES`, which must not have been read."""
    if request.content_type != "multipart/form-data":
        yield request.POST, []
        return
    parser = FolderKeepingParser(request.META, request, request.upload_handlers, request.encoding)
    form, files = parser.parse()
    uploads = named_uploads(files)
    try:
        yield form, uploads
    finally:
        for _name, upload in uploads:
            upload.close()


def named_uploads(files: "MultiValueDict[str, UploadedFile[Any]]") -> list[tuple[str, IO[bytes]]]:
    uploads: list[Any] = [upload for _field, each in files.lists() for upload in each]
    return [(upload.name.replace(_SEPARATOR, "/"), upload) for upload in uploads]
