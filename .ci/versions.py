"""The ends of the ranges of the libraries whose internals Crenel uses, as pyproject.toml states them.

`versions.py lowest` prints requirements for that end. With `--check`, it fails unless those versions are installed.
"""

import argparse
import re
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

LIBRARIES = ("esper", "llvmlite", "numba")


def versions_at(end: str, requirements: list[str]) -> dict[str, str]:
    """A range must name both of its ends, since `<1` also allows releases that nobody has tried."""
    pattern = re.compile(r"(?P<name>\w+)>=(?P<lowest>[\d.]+),<=(?P<highest>[\d.]+)")
    found = {match["name"]: match[end] for match in map(pattern.fullmatch, requirements) if match}
    for name in set(LIBRARIES) - set(found):
        sys.exit(f"pyproject.toml: write the range of {name} as {name}>=LOWEST,<=HIGHEST")
    return {name: found[name] for name in LIBRARIES}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("end", choices=["lowest", "highest"])
    parser.add_argument("--check", action="store_true")
    options = parser.parse_args()
    project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for name, wanted in versions_at(options.end, project["dependencies"]).items():
        if options.check and version(name) != wanted:
            sys.exit(f"pyproject.toml: the {options.end} {name} is {wanted}, but this run tries {version(name)}")
        print(f"{name}=={wanted}")


if __name__ == "__main__":
    main()
