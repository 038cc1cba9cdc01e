"""Multipart bodies, whose files keep their folders."""

from collections.abc import Mapping
from typing import Any

from django.http.multipartparser import MultiPartParserError
from rest_framework import parsers
from rest_framework.exceptions import ParseError

from kb.intake.multipart import FolderKeepingParser


class UploadParser(parsers.MultiPartParser):
    def parse(
        self,
        stream: Any,
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        request = (parser_context or {})["request"]
        try:
            parser = FolderKeepingParser(request.META, stream, request.upload_handlers, "utf-8")
            return parsers.DataAndFiles(*parser.parse())
        except MultiPartParserError as error:
            raise ParseError(str(error)) from error
