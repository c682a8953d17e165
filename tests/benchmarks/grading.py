"""Time `segedu grade` on a made-up class of 120. Half are right, 40% slip and 10% loop forever.

python tests/benchmarks/grading.py
"""

import csv
import tempfile
import time
from collections import Counter
from pathlib import Path

import nbformat

from segedu.cli import main

SOLUTIONS = Path(__file__).parents[2] / "notebooks" / "solutions" / "02-kmeans.py"
SLIP = "def assign(points, centers):\n    return np.abs(points[:, None] - centers).sum(axis=2).argmin(axis=1)"
ENDLESS = "def inertia(points, labels, centers):\n    while True:\n        pass"

with tempfile.TemporaryDirectory() as name:
    homework, handed_in = Path(name, "homework.ipynb"), Path(name, "class")
    main(["assign", "assign=2", "update=2", "inertia", "lloyd=4", "-o", str(homework)])
    handed_in.mkdir()
    for number, change in enumerate(12 * ([""] * 5 + [SLIP] * 4 + [ENDLESS])):
        notebook = nbformat.read(homework, 4)
        notebook.cells += map(nbformat.v4.new_code_cell, [SOLUTIONS.read_text(encoding="utf-8"), change])
        nbformat.write(notebook, handed_in / f"{number}.ipynb")
    start = time.perf_counter()
    main(["grade", str(homework), str(handed_in), "-o", f"{name}/grades", "--jobs", "2"])
    rows = csv.DictReader(Path(name, "grades", "grades.csv").read_text(encoding="utf-8").splitlines())
    print(f"{time.perf_counter() - start:.0f} s; totals: {dict(Counter(row['total'] for row in rows))}")
