"""Runs the benchmark suites, each beside its peer."""

import argparse
import tempfile
from pathlib import Path

from . import link
from .measure import Setup

PUBLISHED = [link.link]
SUITES = {suite.__name__: suite for suite in [*PUBLISHED, link.example]}


def main() -> None:
    listing = "\n".join(f"{name}: {suite.__doc__}" for name, suite in SUITES.items())
    parser = argparse.ArgumentParser(prog="scripts/bench", formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--plugin", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=listing)
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(SUITES):
        parser.error(f"unknown suite {', '.join(sorted(unknown))}; choose from {', '.join(SUITES)}")
    for suite in [SUITES[name] for name in arguments.suites] or PUBLISHED:
        with tempfile.TemporaryDirectory() as scratch:
            suite(Setup(arguments.plugin, Path(scratch)))


main()
