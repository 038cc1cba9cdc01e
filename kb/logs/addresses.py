"""Network addresses in their many spellings, told from the versions that look like them."""

import ipaddress
import re
from collections.abc import Iterator

_DOTTED = re.compile(r"(?<!\d)(?<!\d\.)(\d{1,3}(?:\.\d{1,3}){3})(?:\.(\d{1,5}))?(?!\.?\d)")
# ip-10-20-30-54, node_192_168_0_7, but not the end of 2025-10-20-13-22
_DASHED = re.compile(r"(?<!\d)(?<!\d\d[-_.:])(?=(\d{1,3}([-_])\d{1,3}\2\d{1,3}\2\d{1,3})(?!\d))")
_COLONS = re.compile(r"(?<![0-9A-Za-z])[0-9A-Fa-f]{1,4}(?::[0-9A-Fa-f]{0,5}){2,8}(?![0-9A-Za-z])")
_HARDWARE = re.compile(r"(?i)(?<![\w-])(?<!\d:)[0-9a-f]{2}(?::[0-9a-f]{2}){5}(?![\w:])")
_PRIVATE = re.compile(r"10\.|192\.168\.|172\.(?:1[6-9]|2\d|3[01])\.|169\.254\.")
_HARMLESS = re.compile(r"127\.|0\.|255\.255\.")

_BEFORE_VERSION = re.compile(
    r"(?i)(?:(?:version|\bver|cu\d\d|tensorrt\w*|curand\w*|版本号?)[\s\"':：=/是为*`|(\[-]*"
    r"|[=<>~!]=\s*|\bv|\.so\.)\Z"
)
_NEAR_VERSION = re.compile(
    r"(?i)version|cann|driver|firmware|toolkit|npu-smi|mindie|kernels|hdk|grad(?:e|ing)|版本|驱动|固件|升级"
)
_BEFORE_ADDRESS = re.compile(
    r"(?i)(?:(?:(?<![a-z])ips?|addr\w*|host\w*|peer|server\w*|master|node|client|remote|local|inet"
    r"|gateway|ping|ssh|(?:connect|listen|bind)\w*(?: (?:to|on|from|by))?|地址|节点|主机|连接)"
    r"[\s\"':：=(\[]*|://|\w@)\Z"
)
_AFTER_ADDRESS = re.compile(r":\d{2,5}\b|%\w|/\d\d?\b(?!\.)| port |['\"], \d{2,5}\)")


def addresses(text: str) -> Iterator[tuple[int, int]]:
    for found in _DOTTED.finditer(text):
        if _is_address(found):
            yield found.span() if found[2] else found.span(1)
    for found in _DASHED.finditer(text):
        dotted = found[1].replace(found[2], ".")
        is_named = text.endswith(("ip-", "ec2-", "host-", "ip_"), 0, found.start())
        if _is_valid(dotted) and (is_named or _PRIVATE.match(dotted)):
            yield found.span(1)
    for found in _COLONS.finditer(text):
        if length := _ipv6_length(found[0]):
            yield found.start(), found.start() + length
    yield from (found.span() for found in _HARDWARE.finditer(text))


def _is_valid(dotted: str) -> bool:
    return max(map(int, dotted.split("."))) < 256


def _is_address(found: re.Match[str]) -> bool:
    dotted, fifth = found.groups()
    if not _is_valid(dotted) or _HARMLESS.match(dotted):
        return False
    before = found.string[max(0, found.start() - 80) : found.start()].rpartition("\n")[2]
    first, second, third, _ = map(int, dotted.split("."))
    is_in_network = _BEFORE_ADDRESS.search(before) or _AFTER_ADDRESS.match(
        found.string, found.end()
    )
    if _BEFORE_VERSION.search(before) and first < 100 and not is_in_network:
        return False
    if _PRIVATE.match(dotted):
        return True
    if fifth:  # a port, as tcpdump and gloo write it, or the build of 7.1.0.5.220
        return first >= 40 or (int(fifth) >= 1024 and not _NEAR_VERSION.search(before))
    if is_in_network or first >= 40:
        return True
    is_in_name = re.search(r"[A-Za-z][-_]?\Z", before)
    return not (is_in_name or _NEAR_VERSION.search(before)) and max(second, third) > 20


def _ipv6_length(candidate: str) -> int:
    """Of the address at its start; a port or a colon may follow. `c10::Add` is none."""
    if not re.match(r"(?i)[23f][0-9a-f]{3}:|64:ff9b", candidate):
        return 0
    for address in (candidate, candidate.rpartition(":")[0]):
        try:
            ipaddress.IPv6Address(address)
        except ValueError:
            continue
        return len(address)
    return 0
