"""A Jupyter kernel for one submission, which is ended when it passes a limit."""

import contextlib
import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
import psutil
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError

from segedu.course.exercises.plain import from_plain, to_plain
from segedu.course.homework.serving import REPLY

GLANCE = 0.05  # seconds between looks at the kernel
PATIENCE = 6  # by the clock, a request may take this many times its limit, since the machine may be busy
INHERITED: tuple[str, ...] = (
    "PATH",
    "HOME",
    "USERPROFILE",
    "SYSTEMROOT",
    "LOCALAPPDATA",
    "LANG",
    "LD_LIBRARY_PATH",
    "NUMBA_",
)
INHERITED += ("APPDATA", "TEMP", "TMP", "WINDIR")  # without these, Windows has no folder for temporary files
FIXED = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "NUMBA_NUM_THREADS": "1", "MPLBACKEND": "agg"}


class Limits(NamedTuple):
    seconds: float  # of computing, for one request
    megabytes: int


class Lost(Exception):
    """A request got no answer. The arguments are a verdict and the problem."""


class Kernel:
    """It starts at the first request, and again after it is lost."""

    def __init__(self, folder: Path, limits: Limits) -> None:
        self.folder, self.limits = folder, limits
        self.client: Any = None
        self._exits = contextlib.ExitStack()

    def ask(self, request: str, *arguments: Any) -> Any:
        """Call a function of `serving`."""
        if not self.client:
            self._start()
        words = json.dumps(to_plain(arguments))
        code = f"from segedu.course.homework.serving import serve; serve({request!r}, {words!r})"
        cell = self.client.nb.cells[0]
        cell.source, cell.outputs = code, []
        done, reasons = threading.Event(), [Lost("error", "It crashed Python, or ended it.")]
        guard = threading.Thread(target=self._guard, args=(done, reasons), daemon=True)
        guard.start()
        try:
            self.client.execute_cell(cell, 0, store_history=False)
            *_, reply = (output.data[REPLY] for output in cell.outputs if REPLY in output.get("data", {}))
            return from_plain(json.loads(reply))
        except (DeadKernelError, ValueError, TypeError, LookupError):
            pass
        finally:
            done.set()
            guard.join()
        self.close()
        raise reasons[-1]

    def close(self) -> None:
        self.client = None
        self._exits.close()

    def _start(self) -> None:
        # With no folders to search, "python3" is this very Python, whatever kernels the teacher has.
        manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        if sys.platform != "win32":  # files, so that kernels which start together cannot pick one port
            manager.transport, manager.ip = "ipc", str(self.folder / "k")
        manager.connection_file = str(self.folder / "kernel.json")
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell()])
        client = NotebookClient(notebook, km=manager, allow_errors=True, shutdown_kernel="immediate")
        client.startup_timeout, client.record_timing = 300, False
        variables = {name: value for name, value in os.environ.items() if name.startswith(INHERITED)} | FIXED
        variables["PYTHONPATH"] = os.pathsep.join(
            [str(Path(__file__).parents[3]), *filter(None, sys.path[1:])]
        )
        variables["IPYTHONDIR"] = str(self.folder / ".ipython")
        silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self._exits.enter_context(
            client.setup_kernel(cwd=self.folder, env=variables, cleanup_kc=True, **silent)
        )
        self.client, self._process = client, psutil.Process(manager.provisioner.pid)  # type: ignore[union-attr]

    def _guard(self, done: threading.Event, reasons: list[Lost]) -> None:
        seconds, megabytes = self.limits
        with contextlib.suppress(psutil.Error):
            started, used = time.monotonic(), self._usage()[0]
            while not done.wait(GLANCE):
                cpu, memory, family = self._usage()
                if memory > megabytes * 2**20:
                    reasons.append(Lost("error", f"It was stopped for using over {megabytes} MB of memory."))
                elif cpu - used > seconds or time.monotonic() - started > PATIENCE * seconds:
                    reasons.append(Lost("endless", f"It was stopped after {seconds:g} seconds or more."))
                else:
                    continue
                for member in family:
                    with contextlib.suppress(psutil.Error):
                        member.kill()
                return

    def _usage(self) -> tuple[float, int, list[Any]]:
        """With its children: on Windows, a virtual environment's Python only starts the real one."""
        cpu, memory, family = 0.0, 0, [self._process, *self._process.children(recursive=True)]
        for member in family:
            with contextlib.suppress(psutil.Error):
                cpu, memory = cpu + sum(member.cpu_times()[:2]), memory + member.memory_info().rss
        return cpu, memory, family
