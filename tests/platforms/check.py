"""Repeat, by hand, the checks on other platforms: ``python -m tests.platforms.check FOLDER [CHECK...]``.

It needs x86-64 Linux, micromamba, uv, and Debian's wine, wine64 and qemu-user-static. FOLDER keeps the
environments, a few GB, for the next run. Each must give this Python's results, bit for bit, in both backends.
"""

import functools
import json
import os
import subprocess
import sys
from pathlib import Path

from tests.processes import ROOT

LINUX = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in range(17, 29))]
TARGETS = {  # uv's name for each, and pip's
    "x86_64-pc-windows-msvc": ["win_amd64"],
    "x86_64-apple-darwin": ["macosx_12_0_x86_64"],
    "aarch64-apple-darwin": ["macosx_12_0_arm64"],
    "x86_64-manylinux_2_28": [f"{tag}_x86_64" for tag in LINUX],
    "aarch64-manylinux_2_28": [f"{tag}_aarch64" for tag in LINUX],
}
LESSONS = ["pyproject.toml", "--extra=notebooks"]
# From pip-freeze.txt in GitHub's googlecolab/backend-info, at 003ff57.
COLAB = """numpy==2.1.3 numba==0.61.2 llvmlite==0.44.0 matplotlib==3.10.0 matplotlib-inline==0.2.2
pillow==11.3.0 psutil==5.9.5 tifffile==2026.10.15 tqdm==4.67.3 scipy==1.16.3 ipywidgets==7.7.1
widgetsnbextension==3.6.10 ipython==7.34.0 ipykernel==6.17.1 traitlets==5.7.1 jupyter-client==7.4.9
nbclient==0.10.4 nbformat==5.11.1 notebook==6.5.7 pyzmq==27.0.2 tornado==6.6 setuptools==80.10.2"""
PYTEST = ["-m", "pytest", "-q", "-o", "addopts=--import-mode=importlib", "-p", "no:cacheprovider"]


def run(*words, cwd=ROOT, **variables):
    """What it prints. All three streams are pipes, which every version of Wine takes."""
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    done = subprocess.run(words, cwd=cwd, env=environment, input="", capture_output=True, errors="replace")
    if done.returncode:
        sys.exit(f"failed: {' '.join(map(str, words))}\n{done.stdout}{done.stderr}")
    return done.stdout


def python_for(folder, system, version, *packages):
    if not folder.exists():
        wanted = f"--platform={system}", f"python={version}", *packages
        run("micromamba", "create", "-qy", "-p", folder, "-c", "conda-forge", *wanted)
    return folder / "bin" / f"python{version}"


def install(site, target, version, *wanted):
    where = f"--target={site}", f"--python-platform={target}", f"--python-version={version}"
    run("uv", "pip", "install", f"--python={sys.executable}", "--only-binary=:all:", *where, *wanted)


@functools.cache
def expected():
    return json.loads(run(sys.executable, "-m", "tests.platforms.digest", "reference"))


def compare(*python, **variables):
    for backend in "reference", "numba":
        found = json.loads(run(*python, "-m", "tests.platforms.digest", backend, **variables))
        if different := [call for call in expected() if found[call] != expected()[call]]:
            sys.exit(f"{backend} differs in {', '.join(different)}")
        print(f"  {backend}: {len(found)} results are identical", flush=True)


def wheels(folder):
    """Whatever a plain install picks must have a wheel. uv picks, since pip reads markers as if for here."""
    for target, tags in TARGETS.items():
        for version in "3.11", "3.12", "3.13", "3.14":
            where = f"--python-platform={target}", f"--python-version={version}", f"--python={sys.executable}"
            options = "--extra=site", "--no-annotate", "--no-header"
            pins = run("uv", "pip", "compile", *LESSONS, *where, *options, MACOSX_DEPLOYMENT_TARGET="12.0")
            pure = {"==".join(path.name.lower().split("-")[:2]) for path in folder.glob("*3-none-any.whl")}
            others = [pin for pin in pins.split() if pin.replace("-", "_") not in pure]
            options = "--no-deps", "--only-binary=:all:", f"--python-version={version}", f"--dest={folder}"
            run(
                sys.executable, "-m", "pip", "download", *options, *(f"--platform={t}" for t in tags), *others
            )
            numba = next((pin for pin in pins.split() if pin.startswith("numba==")), "no numba")
            print(f"  {target}, Python {version}: {len(pins.split())} wheels, {numba}", flush=True)


def wine(folder):
    python_for(folder / "python", "win-64", "3.12")
    (folder / "python/DLLs/_wmi.pyd").unlink(missing_ok=True)  # Wine 8 lacks what it calls; it is optional
    wanted = "-r", *LESSONS, "pytest", "rpds-py<0.18.1"  # later ones need a DLL that Wine 8 lacks
    install(folder / "python/Lib/site-packages", "x86_64-pc-windows-msvc", "3.12", *wanted)
    # NumPy needs more of the C library than Wine has, so Python's own copy comes first.
    variables = {"WINEPREFIX": folder / "wine", "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "ucrtbase=n,b"}
    variables |= {"PYTHONPATH": f"Z:{ROOT}", "NUMBA_CACHE_DIR": f"Z:{folder / 'cache'}"}
    run("wine", "winecfg", "-v", "win10", **variables)
    compare("wine", folder / "python/python.exe", **variables)
    tests = run("wine", folder / "python/python.exe", *PYTEST, "tests/cli/test_windows.py", **variables)
    print(f"  {tests.splitlines()[-1]}")


def aarch64(folder):
    python = python_for(folder / "python", "linux-aarch64", "3.12", "sysroot_linux-aarch64=2.28", "libstdcxx")
    install(folder / "site", "aarch64-manylinux_2_28", "3.12", "-r", "pyproject.toml")
    qemu = (
        "qemu-aarch64-static",
        "-cpu",
        "neoverse-n1",
        "-L",
        folder / "python/aarch64-conda-linux-gnu/sysroot",
    )
    compare(*qemu, python, PYTHONPATH=folder / "site", NUMBA_CACHE_DIR=folder / "cache")


def versions(folder):
    """The newest Python, and the last numba that an Intel Mac can have."""
    for version, *pins in ("3.14",), ("3.13", "numba<0.63"):
        python = python_for(folder / version, "linux-64", version)
        run("uv", "pip", "install", f"--python={python}", "-r", "pyproject.toml", *pins)
        compare(python, NUMBA_CACHE_DIR=folder / "cache")


def colab(folder):
    """The copies for Colab, from their install cell on. That cell must leave Colab's versions alone."""
    python = python_for(folder / "python", "linux-64", "3.13", "pip")
    run("uv", "pip", "install", f"--python={python}", *COLAB.split())
    run("uv", "pip", "uninstall", f"--python={python}", "segedu", "imagecodecs", "pillow-heif")
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder)
    for old in folder.glob("*.ipynb"):
        old.unlink()
    run(sys.executable, "-m", "segedu", "course", folder, "--colab", max(folder.glob("*.whl")).name)
    before = set(run("uv", "pip", "freeze", f"--python={python}").splitlines())
    variables = {"PYTHONPATH": "", "PATH": f"{python.parent}:{os.environ['PATH']}"}
    for lesson in sorted(folder.glob("*.ipynb")):
        run(
            python.with_name("jupyter-execute"), "--inplace", "--timeout=900", lesson, cwd=folder, **variables
        )
        outputs = [
            each for cell in json.loads(lesson.read_bytes())["cells"] for each in cell.get("outputs", [])
        ]
        if errors := [
            each["evalue"] for each in outputs if "evalue" in each
        ]:  # one in a display fails no cell
            sys.exit(f"{lesson.name} shows errors: {errors}")
        print(f"  {lesson.name} ran", flush=True)
    if replaced := before - set(run("uv", "pip", "freeze", f"--python={python}").splitlines()):
        sys.exit(f"the install cell replaced {', '.join(replaced)}")
    compare(python, NUMBA_CACHE_DIR=folder / "cache")


if __name__ == "__main__":
    checks = {check.__name__: check for check in (wheels, wine, aarch64, versions, colab)}
    if len(sys.argv) < 2 or set(sys.argv[2:]) - checks.keys():
        sys.exit(f"{__doc__}\nThe checks are {', '.join(checks)}.")
    for name in sys.argv[2:] or checks:
        print(name, flush=True)
        Path(sys.argv[1], name).mkdir(parents=True, exist_ok=True)
        checks[name](Path(sys.argv[1], name).resolve())
