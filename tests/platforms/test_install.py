"""What can be told about other platforms without running there. `check.py` does the rest, by hand."""

import re
import tomllib

import pytest
from packaging.requirements import Requirement

from tests.processes import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


def rules_for(name, system, machine, python):
    """The version rules that the lessons' install has for a package there. Without any, it is left out."""
    wanted = map(Requirement, PROJECT["dependencies"] + PROJECT["optional-dependencies"]["notebooks"])
    place = {"sys_platform": system, "platform_machine": machine, "python_version": python}
    here = [each for each in wanted if not each.marker or each.marker.evaluate(place)]
    return [each.specifier for each in here if each.name == name]


@pytest.mark.parametrize(
    ("place", "allowed"),
    [
        (("darwin", "x86_64", "3.13"), ["0.62.1"]),
        (("darwin", "x86_64", "3.14"), []),
        (("win32", "ARM64", "3.11"), []),
        (("darwin", "arm64", "3.14"), ["0.62.1", "0.63.0"]),
        (("win32", "AMD64", "3.11"), ["0.62.1", "0.63.0"]),
        (("linux", "x86_64", "3.14"), ["0.62.1", "0.63.0"]),
    ],
)
def test_numba_is_asked_for_only_where_it_has_a_wheel(place, allowed):
    assert [
        version for rule in rules_for("numba", *place) for version in rule.filter(["0.62.1", "0.63.0"])
    ] == allowed


def test_the_lessons_install_opens_heic():
    assert rules_for("pillow-heif", "win32", "AMD64", "3.13")


def test_the_manuals_commands_suit_both_of_windows_shells():
    """PowerShell 5.1 has no &&, and takes bare braces for code. The Command Prompt has no ' and no #."""
    lines = [
        line
        for page in [ROOT / "README.md", *ROOT.glob("tutorial/**/*.md")]
        for kind, block in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)
        if kind in ("sh", "console", "powershell") and not block.startswith("#!")
        for line in block.splitlines()
        if not line.startswith("python3 ")  # Linux and Macs have lines of their own
    ]
    assert len(lines) > 20
    assert [line for line in lines if re.search(r"&&|['#{|]|\\$", re.sub(r'"[^"]*"', "", line))] == []
