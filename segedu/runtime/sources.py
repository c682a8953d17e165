"""A fingerprint of the code that kernels are compiled from."""

import hashlib
from pathlib import Path

PACKAGE = Path(__file__).parent.parent


def fingerprint() -> str:
    """It covers every subpackage that has a `fast.py` or a `fast/`."""
    folders = {path.parent for path in PACKAGE.glob("*/fast*")}
    sources = sorted(path for folder in folders for path in folder.rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


AT_IMPORT = fingerprint()
