"""Checking code that was written from the papers, by its final results alone.

The `auditor` opens an `inquiry` into one of the `subjects`, a function or a command. The module of each
algorithm puts `probes` to it, works out its variant among the color `spaces` and other fair choices, and
checks the rules that hold under all of them. The `report` says what came out.
"""

from segedu.conformance.auditing.auditor import audit
from segedu.conformance.auditing.report import Audit

__all__ = ["Audit", "audit"]
