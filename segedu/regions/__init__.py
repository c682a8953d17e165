"""Merging superpixels. `reference.py` and `fast/` merge; `adjacency/` turns regions into a graph."""

from segedu.regions.api import merge_regions
from segedu.regions.result import HierarchicalSegmentation, MergedSegmentation

__all__ = ["HierarchicalSegmentation", "MergedSegmentation", "merge_regions"]
