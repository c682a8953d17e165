import ast
import re
from pathlib import Path

import segedu
from tests.processes import run_python

PACKAGE = Path(segedu.__file__).parent
# A module may import only from its own layer and from those before it.
LAYERS = ["runtime", "images", "color", "unionfind", "segmentation", "clustering", "superpixels", "graph"]
LAYERS += [
    "regions",
    "tracing",
    "evaluation",
    "display",
    "mistakes",
    "conformance",
    "course",
    "cli",
    "__main__",
]


def imports(path):
    """The full name of everything that a file imports, inside functions too."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def layer(name):
    """A public name belongs to the layer that defines it, and the whole package to the command line."""
    part = name.split(".")[1] if "." in name else "cli"
    return (
        LAYERS.index(part)
        if part in LAYERS
        else layer(getattr(getattr(segedu, part), "__module__", "segedu"))
    )


def test_modules_import_only_from_those_above_them():
    upward = [
        (str(path), name)
        for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}
        for name in imports(path)
        if name.split(".")[0] == "segedu"
        and layer(name) > LAYERS.index(path.relative_to(PACKAGE).parts[0].removesuffix(".py"))
    ]
    assert upward == []


def test_conformance_and_the_course_do_not_import_each_other():
    for one, other in ("conformance", "course"), ("course", "conformance"):
        names = [name for path in (PACKAGE / one).rglob("*.py") for name in imports(path)]
        assert LAYERS.index(other) not in {layer(name) for name in names if name.startswith("segedu.")}


def test_references_know_nothing_of_compiling_drawing_checks_or_progress():
    barred = {"numba", "fast", "compiling", "lanes", "threads", "matplotlib", "checks", "progress", "tqdm"}
    names = [(str(path), name) for path in PACKAGE.rglob("reference.py") for name in imports(path)]
    assert names
    assert [(path, name) for path, name in names if barred & set(name.split("."))] == []


def test_importing_loads_nothing_heavy_and_starts_no_thread():
    code = """
        import sys, threading
        from segedu import *
        print(sys.modules.keys() & {"numba", "llvmlite", "matplotlib", "scipy"}, threading.active_count())
    """
    assert run_python(code) == "set() 1"


def test_arrays_and_check_need_only_numpy():
    code = """
        import sys

        absent = "PIL matplotlib tqdm psutil numba tifffile imagecodecs IPython nbformat pygments"
        sys.modules.update(dict.fromkeys(absent.split()))
        import segedu

        image, truth = segedu.scene("shapes")
        for method in "kmeans", "slic", "slic_global", "felzenszwalb", "merge_regions":
            result = getattr(segedu, method)(image[::8, ::8], *[4][: method != "merge_regions"])
            result.overlay(), result.highlight(0), result.mean_colors()
        segedu.check("find-root", lambda parent, item: parent[item])
    """
    assert "find-takes-one-step" in run_python(code)


def test_only_code_under_fast_imports_numba_or_other_compiled_code():
    def is_compiled(parts):
        return bool({"fast", "numba", "llvmlite"} & set(parts))

    found = {
        (path.relative_to(PACKAGE).as_posix(), name)
        for path in PACKAGE.rglob("*.py")
        if not is_compiled(path.relative_to(PACKAGE).with_suffix("").parts)
        for name in imports(path)
        if is_compiled(name.split("."))
    }
    # The first reads numba's thread count, and the second compiles a student's own function.
    assert {path for path, _ in found} == {"runtime/threads.py", "course/exercises/speed.py"}
    assert all(name.startswith("numba") for _, name in found)


def test_the_manuals_recipes_for_using_a_result_run(tmp_path, monkeypatch):
    page = (PACKAGE.parent / "tutorial" / "using.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), space := {})
    assert len(space["segments"]) == len(space["graph"]) == 200
    assert segedu.load_image("cup.png")[[200, 5], [290, 5], 3].tolist() == [255, 0]
