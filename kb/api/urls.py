from django.urls import path, re_path

from kb.api.errors import no_such_route
from kb.api.views import cases, codes, docs, lookup, match, reduced, search, slash

app_name = "api"
urlpatterns = [
    path("match/", match.MatchView.as_view(), name="match"),
    path("match/reduced/", reduced.ReducedMatchView.as_view(), name="reduced"),
    path("lookup/", lookup.LookupView.as_view(), name="lookup"),
    path("search/", search.SearchView.as_view(), name="search"),
    path("cases/", cases.CaseListView.as_view(), name="cases"),
    path("cases/<slug:slug>/", cases.CaseView.as_view(), name="case"),
    path("cases/<slug:slug>/feedback/", cases.FeedbackView.as_view(), name="feedback"),
    path("codes/", codes.CodeListView.as_view(), name="codes"),
    path("codes/<str:code>/", codes.CodeView.as_view(), name="code"),
    path("chat/slack/", slash.slack, name="slack"),
    path("chat/mattermost/", slash.mattermost, name="mattermost"),
    path("schema/", docs.SchemaView.as_view(), name="schema"),
    path("docs/", docs.docs_page, name="docs"),
    re_path("", no_such_route),
]
