"""Printing formulas where the output has no τ or Δ, as when Windows redirects it to a file."""

import codecs
import sys

ERRORS = "segedu-spell"  # for the `errors` of a stream, or of `str.encode`
PLAIN = {
    **{"τ": "tau", "Δ": "Delta ", "π": "pi", "Σ": "sum ", "√": "sqrt ", "∩": "and", "∪": "or", "‖": "||"},
    **{"−": "-", "–": "-", "×": "x", "·": "*", "±": "+/-", "≤": "<=", "≥": ">=", "≈": "~", "→": "->"},
    **{"²": "^2", "³": "^3", "₁": "1", "₂": "2", "…": "..."},
}


def encodable(text: str) -> str:
    """`text`, with plain words for any symbols that standard output cannot take."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    try:
        return text.encode(encoding, ERRORS).decode(encoding)
    except LookupError:  # an editor's stand-in for the stream may name an encoding that Python lacks
        return text


def _spell(error: UnicodeError) -> tuple[str | bytes, int]:
    """A run with any other character is someone's own word, such as a Greek file name, and gets escapes."""
    if isinstance(error, UnicodeEncodeError):
        run = error.object[error.start : error.end]
        if all(symbol in PLAIN for symbol in run):
            return "".join(PLAIN[symbol] for symbol in run), error.end
    return codecs.backslashreplace_errors(error)


codecs.register_error(ERRORS, _spell)
