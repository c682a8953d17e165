"""Disjoint sets. Each bug overrides one method of a correct class."""

import numpy as np

ALGORITHM = "unionfind"


class ByRank:
    """Union by rank with recursive path compression."""

    def __init__(self, n):
        self.parent, self.rank = list(range(n)), [0] * n

    def find(self, x):
        if self.parent[x] != x:
            self.parent[x] = self.find(self.parent[x])
        return self.parent[x]

    def union(self, a, b):
        a, b = self.find(a), self.find(b)
        if a != b:
            self.link(a, b)

    def link(self, a, b):
        if self.rank[a] < self.rank[b]:
            a, b = b, a
        self.parent[b] = a
        self.rank[a] += self.rank[a] == self.rank[b]


class BySize:
    """Roots hold their negated size; no compression; union says whether it merged."""

    def __init__(self, n):
        self.parent = [-1] * n

    def find(self, x):
        while self.parent[x] >= 0:
            x = self.parent[x]
        return x

    def union(self, a, b):
        a, b = sorted((self.find(a), self.find(b)), key=self.parent.__getitem__)
        if a != b:
            self.parent[a] += self.parent[b]
            self.parent[b] = a
        return a != b


class QuickFind:
    """A flat array of labels, rewritten by each union."""

    def __init__(self, n):
        self.label = np.arange(n)

    def find(self, x):
        return int(self.label[x])

    def union(self, a, b):
        self.label[self.label == self.label[a]] = self.label[b]


CORRECT = {c.__name__: c for c in (ByRank, BySize, QuickFind)}


class LinksElements(ByRank):
    """Links the elements, not their roots."""

    def union(self, a, b):
        if self.find(a) != self.find(b):
            self.link(a, b)


class OneStepFind(ByRank):
    """Find returns the parent without climbing on to the root."""

    def find(self, x):
        return self.parent[x]


class ZeroIsNoParent(BySize):
    """`> 0` for `>= 0`: children of element 0 pass for roots."""

    def find(self, x):
        while self.parent[x] > 0:
            x = self.parent[x]
        return x


class LabelChangesMidLoop(QuickFind):
    """Compares with a's label while overwriting it."""

    def union(self, a, b):
        for i in range(len(self.label)):
            if self.label[i] == self.label[a]:
                self.label[i] = self.label[b]


BUGGED = {c.__name__: c for c in (LinksElements, OneStepFind, ZeroIsNoParent, LabelChangesMidLoop)}
