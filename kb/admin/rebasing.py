"""Joins what one person typed with what another saved meanwhile, box by box."""

from collections import Counter

from kb.admin.boxes import ROWS, SINGLE, Values, by_part, label_of

Rows = dict[tuple[str, int], Values]  # by what tells a row from its fellows

_IDENTITY = {"logs": "text", "translations": "language"}


def rebased(base: Values, mine: Values, theirs: Values) -> tuple[Values, list[str]]:
    """The joined values, and the labels of the boxes that both changed, which hold `mine`."""
    values, clashes = _joined(list(SINGLE), base, mine, theirs)
    overlaps = [str(label_of(name)) for name in clashes]
    for group, boxes in ROWS.items():
        old, own, other = (_rows(group, each) for each in (base, mine, theirs))
        rows = []
        for key in own | other | old:
            versions = [each.get(key, {}) for each in (old, own, other)]
            label = f"{label_of(group)} ({key[0]})" if group == "translations" else label_of(group)
            if key in old and (key not in own or key not in other):
                # An edited example counts as one removed and one added, so both texts stay.
                if key in own or key in other:
                    is_clash = versions[0] not in versions[1:]
                else:
                    is_clash = group == "logs" and own != other and bool(own.keys() - old.keys())
                overlaps += [str(label)] if is_clash else []
                rows.append(versions[1] if is_clash else {})
                continue
            row, clashes = _joined(list(boxes), *versions)
            overlaps += [f"{label} › {boxes[name].label}" for name in clashes]
            rows.append(row)
        for number, row in enumerate(filter(None, rows)):
            values |= {f"{group}-{number}-{name}": text for name, text in row.items()}
    return values, list(dict.fromkeys(overlaps))


def _joined(names: list[str], *versions: Values) -> tuple[Values, list[str]]:
    values, clashes = {}, []
    for name in names:
        base, mine, theirs = (each.get(name, "") for each in versions)
        values[name] = theirs if mine == base else mine
        if base != mine != theirs != base:
            clashes.append(name)
    return values, clashes


def _rows(group: str, values: Values) -> Rows:
    numbered: dict[int, Values] = {}
    for name, text in by_part(values)[group].items():
        _group, number, box = name.split("-")
        numbered.setdefault(int(number), {})[box] = text
    rows: Rows = {}
    seen: Counter[str] = Counter()
    for _number, row in sorted(numbered.items()):
        if "remove" not in row:
            identity = row.get(_IDENTITY[group], "")
            seen[identity] += 1
            rows[identity, seen[identity]] = row
    return rows
