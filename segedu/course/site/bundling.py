"""The editor, and Python for the browser: fetched once with npm and pip, and packed for each site."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from platformdirs import user_cache_path

WEB = Path(__file__).parent / "web"
PACKAGE = Path(__file__).parents[2]
# The platform and the version of Python must be those of the Pyodide in package.json.
NUMPY = ["numpy==2.6.0", "--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"]
LONGEST_WAIT = 600  # seconds


class Unavailable(Exception):
    """The message says why the site can have no editors."""


def bundle(folder: Path) -> None:
    """Fill `folder`. No name in it ends in .mjs or .whl, which not every web server knows."""
    tools = fetched()
    modules = tools / "node_modules"
    with tempfile.TemporaryDirectory(dir=tools) as scratch:  # from here, esbuild finds the modules
        sources = shutil.copytree(WEB, Path(scratch, "web"))
        for script, form in ("page.js", "iife"), ("worker.js", "esm"):
            options = ["--bundle", "--minify", f"--format={form}", "--external:node:*", "--external:ws"]
            esbuild = modules / "esbuild" / "bin" / "esbuild"
            _run("node", ["node", esbuild, sources / script, *options, f"--outdir={folder}"], tools)
    for name in "pyodide.asm.wasm", "python_stdlib.zip":
        shutil.copyfile(modules / "pyodide" / name, folder / name)
    shutil.copyfile(next(tools.glob("numpy-*.whl")), folder / "numpy.zip")
    shutil.copytree(PACKAGE / "images" / "photos", folder / "photos")
    with zipfile.ZipFile(folder / "segedu.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted([*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.toml")]):
            if "notebooks" not in path.relative_to(PACKAGE).parts:  # a wheel keeps the solutions there
                archive.write(path, path.relative_to(PACKAGE.parent))
    notices = [
        f"{path.parent.name}\n\n{path.read_text('utf-8')}" for path in sorted(modules.rglob("LICENSE"))
    ]
    notices.append("Pyodide is under the Mozilla Public License 2.0. Its source is at pyodide.org.\n")
    (folder / "licenses.txt").write_text("\n\n".join(notices), encoding="utf-8")


def fetched() -> Path:
    """The folder of downloads for these versions. It appears whole or not at all."""
    versions = hashlib.sha256((WEB / "package.json").read_bytes() + str(NUMPY).encode()).hexdigest()
    tools = user_cache_path("segedu") / f"editors-{versions[:12]}"
    if not tools.is_dir():
        tools.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=tools.parent) as scratch:
            new = Path(scratch, "new")
            new.mkdir()
            shutil.copy(WEB / "package.json", new)
            plain = ["--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund", "--fetch-retries=0"]
            _run("npm", ["npm", "install", "--fetch-timeout=60000", *plain], new)
            wheel = ["--no-deps", "--only-binary=:all:", "--retries=1", "--disable-pip-version-check"]
            _run("pip", [sys.executable, "-m", "pip", "download", *wheel, *NUMPY], new)
            if not tools.is_dir():  # another build may have been quicker
                new.rename(tools)
    return tools


def _run(name: str, command: list[str | Path], folder: Path) -> None:
    program = shutil.which(command[0])  # on Windows, this finds npm.cmd
    if not program:
        raise Unavailable(f"{name} was not found; it comes with Node.js")
    try:
        done = subprocess.run(
            [program, *command[1:]], cwd=folder, capture_output=True, errors="replace", timeout=LONGEST_WAIT
        )
    except subprocess.TimeoutExpired as error:
        raise Unavailable(f"{name} did not finish in {LONGEST_WAIT} seconds") from error
    if done.returncode:
        lines = done.stderr.strip().splitlines() or [f"status {done.returncode}"]
        cause = next((line for line in lines if "error" in line.lower()), lines[-1])
        raise Unavailable(f"{name} failed ({cause.strip()}); the first build needs a network")
