"""What every view of the API shares."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import negotiation, renderers, views
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from kb.access.refusals import wants_text
from kb.presentation.terminal import report_text


class ReportRenderer(renderers.BaseRenderer):
    media_type = "text/plain"
    format = "text"

    def render(
        self,
        data: Any,
        accepted_media_type: str | None = None,
        renderer_context: Mapping[str, Any] | None = None,
    ) -> bytes:
        return report_text(data).encode()


class JsonFirst(negotiation.DefaultContentNegotiation):
    """JSON unless the caller asks for text and the route has it; no Accept header is refused."""

    def select_renderer(
        self,
        request: Request,
        renderers: Iterable[renderers.BaseRenderer],
        format_suffix: str | None = None,
    ) -> tuple[renderers.BaseRenderer, str]:
        by_format = {renderer.format: renderer for renderer in renderers}
        as_text = "text" in by_format and wants_text(request._request)
        renderer = by_format["text" if as_text else "json"]
        return renderer, renderer.media_type


class View(views.APIView):
    renderer_classes: Sequence[type[renderers.BaseRenderer]] = [renderers.JSONRenderer]
    content_negotiation_class = JsonFirst
    metadata_class = None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        formats = [str(renderer.format) for renderer in self.renderer_classes]
        if len(formats) > 1 and request.query_params.get("format", "json") not in formats:
            raise ValidationError({"format": [_("Expected one of: %s.") % ", ".join(formats)]})
