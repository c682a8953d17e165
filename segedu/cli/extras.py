"""Commands that need more than segedu's own dependencies."""

from importlib.util import find_spec

from segedu.cli.parsing import UsageError

MODULES = {
    "notebooks": ["jupyterlab", "ipykernel", "nbclient"],
    "site": ["furo", "myst_nb", "nbconvert", "platformdirs", "sphinx-mathjax-offline", "sphinx_revealjs"],
}


def require(extra: str, purpose: str, otherwise: str = "") -> None:
    if not all(map(find_spec, MODULES[extra])):
        remedy = f'run pip install ".[{extra}]" in a clone of segedu{otherwise}'
        raise UsageError(f'{purpose} needs the extra "{extra}": {remedy}')
