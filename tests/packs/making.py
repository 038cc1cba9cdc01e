import yaml

from kb.packs import Pack


def pack_with(**files):
    """A pack named `team` with these kinds of rules, each a list or the file's text."""
    texts = {
        f"rules/{kind}.yaml": rules if isinstance(rules, str) else yaml.safe_dump(rules)
        for kind, rules in files.items()
    }
    return Pack("team", {path: text.encode() for path, text in texts.items()})


def rule(pattern, *samples, name="mine", **fields):
    return {"name": name, "pattern": pattern, "samples": list(samples), **fields}
