"""The curators' workbench."""

from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from kb.admin import cases, feedback, inbox, keys, reports

__all__ = ["cases", "feedback", "inbox", "keys", "reports"]

admin.site.site_header = admin.site.site_title = "Faultbook"
admin.site.index_title = _("Dashboard")
admin.site.enable_nav_sidebar = False  # the header has the workbench's sections
