"""The WSGI application."""

import os

import django
from django.apps import apps
from django.core.signals import request_started

from kb.operations.gateway import Gateway
from kb.operations.handler import Handler

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "portal.settings")
is_own_start = not apps.ready  # under `faultbook serve`, the command has prepared the data
django.setup(set_prefix=False)

# Models can be imported only once Django is set up.
from kb.operations.preparing import follow_packs_for, prepare_application  # noqa: E402

if is_own_start:
    prepare_application()
request_started.connect(follow_packs_for, sender=Handler)
application = Gateway(Handler())
