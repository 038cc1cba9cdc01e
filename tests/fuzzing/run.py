"""Fuzzes each target with atheris for a bounded time: python -m tests.fuzzing.run [TARGET...]"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

FINDINGS = Path(__file__).parent / "findings"
NAMES = "extractor versions uploads reducer reduced releases yaml json markdown csv xlsx".split()


def fuzz(name, corpus, *flags):
    import atheris
    import django
    from django.core.management import call_command

    with atheris.instrument_imports(include=["kb"], enable_loader_override=False):
        django.setup()
        from tests.fuzzing.targets import TARGETS

    call_command("migrate", verbosity=0, skip_checks=True)
    target, seeds = TARGETS[name]
    for number, seed in enumerate(seeds()):
        Path(corpus, str(number)).write_bytes(seed)
    atheris.Setup([name, corpus, *flags], target)
    atheris.Fuzz()


def survives(name, options):
    """libFuzzer ends the process that it runs in, so each target gets its own."""
    flags = {
        "max_total_time": options.seconds,
        "runs": options.runs,
        "seed": options.seed,
        "timeout": 25,
        "max_len": 16384,
        "artifact_prefix": f"{FINDINGS}/{name}-",
    }
    environment = {k: v for k, v in os.environ.items() if not k.startswith("FAULTBOOK_")}
    script = "import sys, tests.fuzzing.run as run; run.fuzz(*sys.argv[1:])"
    with tempfile.TemporaryDirectory() as corpus, tempfile.TemporaryDirectory() as data:
        result = subprocess.run(
            [sys.executable, "-c", script, name, corpus, *(f"-{k}={v}" for k, v in flags.items())],
            env=environment | {"DJANGO_SETTINGS_MODULE": "portal.settings", "FAULTBOOK_DATA": data},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        )
    lines = result.stdout.splitlines()
    print(f"{name}:", *lines[-40 if result.returncode else -1 :], sep="\n  ", flush=True)
    return not result.returncode


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=NAMES, help=", ".join(NAMES))
    parser.add_argument("--seconds", type=int, default=60, help="the most for each target")
    parser.add_argument("--runs", type=int, default=-1, help="the most for each target")
    parser.add_argument("--seed", type=int, default=0, help="0 takes a random one")
    options = parser.parse_args()
    failures = [name for name in options.targets if not survives(name, options)]
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
