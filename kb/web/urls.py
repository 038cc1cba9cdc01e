from django.urls import path

from kb.web.views import box, case, codes, language, listing, result, syndication, upgrade

app_name = "web"
urlpatterns = [
    path("", box.home, name="home"),
    path("result/", result.match_again, name="result"),
    path("result/share/", result.share, name="share"),
    path("result/send/", result.send, name="send"),
    path("result/feedback/<slug:slug>/", result.feedback, name="feedback"),
    path("shared/<slug:token>/", result.shared, name="shared"),
    path("shared/<slug:token>/withdraw/", result.withdraw, name="withdraw"),
    path("search/", listing.case_list, name="search"),
    path("cases/", listing.case_list, name="cases"),
    path("cases/<slug:slug>/", case.case_page, name="case"),
    path("cases/<slug:slug>.md", case.case_markdown, name="markdown"),
    path("cases/<slug:slug>/card/", case.case_card, name="card"),
    path("c/<int:id>/", case.permalink, name="permalink"),
    path("codes/", codes.code_list, name="codes"),
    path("codes/<str:code>/", codes.code_page, name="code"),
    path("upgrade/", upgrade.upgrade_page, name="upgrade"),
    path("oembed/", syndication.oembed, name="oembed"),
    path("feed.atom", syndication.feed, name="feed"),
    path("opensearch.xml", syndication.opensearch, name="opensearch"),
    path("language/<slug:language>/", language.switch_language, name="language"),
]
