"""JupyterLab, run in this process, so that nothing outlives the command. Needs the extra "notebooks"."""

import signal
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import nbformat
from ipykernel.kernelspec import KERNEL_NAME, RESOURCES, get_kernel_dict
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyterlab.labapp import LabApp
from nbformat.sign import NotebookNotary

from segedu.course.lessons import TOUR, notebooks_in, originals, students_copy

NEWS = "@jupyterlab/apputils-extension:announcements"


class ThisPython(KernelSpecManager):
    """The lessons ask for the kernel "python3", which a user may have set to a Python without segedu."""

    def get_kernel_spec(self, kernel_name: str, *args: Any, **options: Any) -> KernelSpec:
        if kernel_name == KERNEL_NAME:
            return KernelSpec(resource_dir=RESOURCES, **get_kernel_dict())
        return super().get_kernel_spec(kernel_name, *args, **options)


def trust_originals() -> None:
    """Let saved players run. A signature covers exact contents, so no altered notebook gains trust."""
    notary = NotebookNotary()
    for path in notebooks_in(originals()):
        notary.sign(nbformat.reads(students_copy(path).decode(), as_version=4))
    notary.store.close()


def without_news(_handler: Any, config: dict[str, Any]) -> dict[str, Any]:
    """A question about Jupyter's news would cover the tour. The user's own settings are left as they are."""
    return config | {"disabledExtensions": [*config.get("disabledExtensions", []), NEWS]}


def open_lab(folder: Path, options: Iterable[str] = ()) -> None:
    """Serve `folder` until Ctrl-C. Who may connect is left to Jupyter: this computer only, with a token."""
    trust_originals()
    # Jupyter answers SIGTERM by shutting down its kernels. It heeds Ctrl-C only in a terminal, and
    # never the closing of one.
    for number in (signal.SIGINT, getattr(signal, "SIGHUP", None)):
        if number and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: signal.raise_signal(signal.SIGTERM))
    server = LabApp.initialize_server(
        [
            str(folder / TOUR),
            f"--ServerApp.root_dir={folder}",
            f"--ServerApp.kernel_spec_manager_class={__name__}.{ThisPython.__name__}",
            "--ServerApp.answer_yes=True",  # one Ctrl-C is enough
            f"--LabApp.default_url=/lab/tree/{TOUR}",
            "--log-level=WARN",  # the address is still shown
            *options,
        ],
        tornado_settings={"page_config_hook": without_news},
    )
    server.start()
