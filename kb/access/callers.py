"""Who is asking: a key, a signed-in user, or just an address."""

import ipaddress
from dataclasses import dataclass

from django.contrib.auth.models import AbstractBaseUser, AnonymousUser, User
from django.http import HttpRequest

from kb.models import ApiKey

_CALLER = "faultbook.caller"  # no header can become this key of request.META
_KEY_SCHEMES = ("bearer", "api-key", "token")


@dataclass(frozen=True)
class Caller:
    identity: str  # stable, for counting requests and votes
    key: ApiKey | None = None
    user: AbstractBaseUser | AnonymousUser | None = None  # of the session
    has_bad_key: bool = False

    @property
    def is_known(self) -> bool:
        return bool(self.key or self.user)

    @property
    def account(self) -> User | None:
        user = self.key.owner if self.key else self.user
        return user if isinstance(user, User) else None

    def voter(self, person: str) -> str:
        """Only a key speaks for others: anyone else could vote without end under new names."""
        return f"{self.identity} {person}" if self.key else self.identity

    def has_perm(self, permission: str) -> bool:
        """For permissions over cases, such as `kb.publish_case`."""
        if self.key and self.key.scope != ApiKey.Scope.WRITE:
            return False
        if self.account:
            # As in the workbench, permissions count only while their holder is staff.
            return self.account.is_staff and self.account.has_perm(permission)
        return bool(self.key)


def caller_of(request: HttpRequest) -> Caller:
    if _CALLER not in request.META:
        request.META[_CALLER] = _identify(request)
    caller: Caller = request.META[_CALLER]
    return caller


def _identify(request: HttpRequest) -> Caller:
    # Other schemes, such as Basic, are meant for a proxy in front of the portal.
    scheme, _, text = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
    offers_key = scheme.lower() in _KEY_SCHEMES
    if offers_key and (key := ApiKey.presented(text.strip())):
        return Caller(f"key:{key.prefix}", key=key)
    if request.user.is_authenticated:
        user = request.user
        return Caller(f"user:{user.pk}" if user.pk else f"name:{user.get_username()}", user=user)
    return Caller(f"address:{_network(request)}", has_bad_key=offers_key)


def _network(request: HttpRequest) -> str:
    """One IPv6 machine has a whole /64 to take addresses from."""
    text = str(request.META.get("REMOTE_ADDR", ""))
    if ":" not in text:
        return text
    try:
        address = ipaddress.IPv6Address(text)
    except ValueError:
        return text
    return str(address.ipv4_mapped or address.packed[:8].hex())
