"""The code that ends a problem's folded answer checks that answer's claim. No notebook runs it."""

import re

import nbformat
import numpy as np
import pytest

import segedu
from tests.processes import ROOT

CHECKS = {
    f"{path.stem}: {cell.source.splitlines()[0].removeprefix('### Problem: ')}": code
    for path in sorted(ROOT.glob("notebooks/*.ipynb"))
    for cell in nbformat.read(path, 4).cells
    if cell.source.startswith("### Problem: ")
    for code in re.findall(r"```python\n(.*?)```", cell.source, re.DOTALL)
}


@pytest.mark.parametrize("problem", CHECKS)
def test_the_answer_is_true(problem):
    exec(CHECKS[problem], {"np": np, "segedu": segedu})
