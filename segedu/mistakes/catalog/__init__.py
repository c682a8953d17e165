"""The catalog of known mistakes. Each swaps one function in a private copy of the reference.

>>> from segedu.graph.reference import tau
>>> MISTAKES["integer-tau"].planted_in(tau)(5, 2), tau(5, 2)
(2, 2.5)
"""

from segedu.mistakes.catalog import clustering, color, graph, superpixels, unionfind
from segedu.mistakes.mistake import Mistake

MISTAKES: dict[str, Mistake] = {
    found.name: found
    for module in (color, clustering, superpixels, unionfind, graph)
    for found in vars(module).values()
    if isinstance(found, Mistake)
}
