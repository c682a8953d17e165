"""Solutions to lesson 11."""

import segedu


def grow_markers(markers, edges):
    sets, marker = segedu.UnionFind(len(markers)), list(markers)  # marker is up to date at roots only
    for p, q, _ in sorted(edges, key=lambda edge: edge[2]):
        a, b = sets.find(p), sets.find(q)
        if a != b and not (marker[a] and marker[b]):
            marker[sets.union(a, b)] = marker[a] or marker[b]  # whichever is not 0, if either
    return [marker[sets.find(node)] for node in range(len(markers))]


def flood(markers, edges):
    labels, order = list(markers), []
    while True:
        shore = [(p, q, weight) for p, q, weight in edges if bool(labels[p]) != bool(labels[q])]
        if not shore:
            return labels, order
        p, q, _ = min(shore, key=lambda edge: edge[2])  # of equal weights, min takes the first
        wet, dry = (p, q) if labels[p] else (q, p)
        labels[dry] = labels[wet]
        order.append(dry)
