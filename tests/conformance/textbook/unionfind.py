from tests.conformance.textbook import rewritten

ALGORITHM = "unionfind"
SOURCE = """
class UnionFind:
    def __init__(self, n):
        self.up, self.size, self.count = list(range(n)), [1] * n, n

    def find(self, x):
        while self.up[x] != x:
            self.up[x] = self.up[self.up[x]]
            x = self.up[x]
        return x

    def union(self, x, y):
        a, b = self.find(x), self.find(y)
        if a == b:
            return False
        if self.size[a] < self.size[b]:
            a, b = b, a
        self.up[b] = a
        self.size[a] += self.size[b]
        self.count -= 1
        return True
"""
VARIANTS = {
    "path halving": (),
    "unbalanced": ("self.size[a] < self.size[b]", "True", "self.up[x] = self.up[self.up[x]]", "pass"),
    "by rank": (
        "self.size[a] += self.size[b]",
        "self.size[a] += self.size[a] == self.size[b]",
        "size",
        "rank",
    ),
}
BUGS = {
    "one step": ("while self", "if self"),
    "links items": ("self.up[b] = a", "self.up[y] = x"),
    "one find missing": ("self.find(y)", "y"),
    "size on the absorbed root": ("self.size[a] += self.size[b]", "self.size[b] += self.size[a]"),
    "joins a set to itself": ("if a == b", "if False"),
    "16-bit parents": ("list(range(n))", "[i % 65536 for i in range(n)]"),
}
CORRECT, BUGGED = rewritten(SOURCE, "UnionFind", VARIANTS), rewritten(SOURCE, "UnionFind", BUGS)
