"""Implementations as people write them from the papers, sharing no code with segedu.

Each module is one program, with `VARIANTS` and `BUGS`: pieces of its text, and what to put in their place.
`tests/benchmarks/audit.py` reads the resulting `CORRECT` and `BUGGED`.
"""


def rewritten(source, name, changes):
    """For each entry of `changes`, the function or class `name` after those replacements in `source`."""
    built = {}
    for title, pairs in changes.items():
        text, module = source, {}
        for old, new in zip(pairs[::2], pairs[1::2], strict=True):
            assert old in text, (title, old)
            text = text.replace(old, new)
        exec(text, module)
        built[title] = module[name]
    return built
