"""Checking a port against the reference.

`vectors` lists the `cases`, and `stages` answers them by watching a private copy of the reference.
A port answers them too: one of the `programs`, over the `protocol`, or one of the `functions`.
The `verifier` is the whole run: `grading` (with `rounding`), `diagnosis`, shrinking, and the
`report` with its `pictures`. `storage` keeps cases and answers on disk.

`auditing` is for code that was written from the papers, and so cannot be identical.
"""

from segedu.conformance.report import Report
from segedu.conformance.verifier import verify

__all__ = ["Report", "verify"]
