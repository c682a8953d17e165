import contextlib

import pytest

from segedu.cli import main
from tests.processes import ROOT


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served") / "site"
    with contextlib.chdir(ROOT):
        assert main(["site", str(folder)]) == 0
    return folder
