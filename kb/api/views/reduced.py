"""A match of logs that are too large to send, which their owner's machine reduces first."""

from dataclasses import replace

from django.conf import settings
from django.utils import timezone
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse
from rest_framework.request import Request
from rest_framework.response import Response

from kb.api import openapi, shapes
from kb.api.base import View
from kb.api.questions import with_options
from kb.api.views.match import OPTIONS, answer_to
from kb.diagnosis import Question
from kb.intake.reduced_form import MEDIA_TYPE, read_reduced
from kb.matching.watching import watch_list
from kb.packs import active_packs, rules_digest, shipped_packs

_EXAMPLE = (
    'faultbook reduced 1\n{"log": "train.log", "rows": 1, "lines": 90210}\n'
    "90210 ImportError: libhccl.so: cannot open shared object file\nend\n"
)


class ReducedMatchView(View):
    @openapi.operation(
        "match_brief",
        "What a reducer must keep for this portal",
        {200: OpenApiResponse({"type": "object"}, "Its phrases, its rules and its limit.")},
        parameters=[OpenApiParameter("rules", description="The digest of rules already at hand.")],
    )
    def get(self, request: Request) -> Response:
        brief = {
            "briefed_at": timezone.now().isoformat(),
            "max_bytes": settings.FAULTBOOK_MAX_LOG_BYTES,
            "phrases": watch_list().phrases,
            "rules": rules_digest(),
        }
        is_known = request.query_params.get("rules") == rules_digest()
        return Response(brief | {"packs": None if is_known else _rules_by_pack()})

    @openapi.operation(
        "match_reduced",
        "Find the cases for reduced logs",
        {200: OpenApiResponse(shapes.Answer, "The answer, even if none.")},
        413,
        request={MEDIA_TYPE: {"type": "string", "example": _EXAMPLE}},
        parameters=OPTIONS,
        examples=[openapi.sent("One reduced log", _EXAMPLE, MEDIA_TYPE)],
    )
    def post(self, request: Request) -> Response:
        job = read_reduced(request.stream.read() if request.stream else b"")
        question = Question(files=job.logs, skipped=job.skipped, baseline=job.baseline)
        question = replace(question, reduced_at=job.briefed_at)
        return answer_to(request, with_options(question, request, {}))


def _rules_by_pack() -> dict[str, dict[str, str]]:
    shipped = {pack.name for pack in shipped_packs()}
    return {
        pack.name: {
            path: pack.files[path].decode(errors="replace")
            # A code that an added pack lists is found in logs for that alone.
            for path in pack.paths("rules") + ([] if pack.name in shipped else pack.paths("codes"))
        }
        for pack in active_packs()
    }
