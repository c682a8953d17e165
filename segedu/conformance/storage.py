"""Cases and answers on disk. Nothing here replaces a file that is already there."""

import hashlib
import itertools
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from segedu.conformance.cases import ALGORITHMS, DEFAULTS, Case
from segedu.conformance.protocol import MOST_NUMBERS, ProtocolError, Words, answer_text, case_text, read_case
from segedu.conformance.stages import expected
from segedu.conformance.vectors import VERSION, vectors
from segedu.images import SAMPLES, ImageLike, as_pixels
from segedu.runtime.writing import FilePath, resolved, writing

YOUR_IMAGE = "your-image"
MOST_PIXELS = MOST_NUMBERS // 8  # a pixel lists four edges, of two numbers each
README = """\
segedu test vectors, version {version}

ALGORITHM/NAME.case.txt is one input, and NAME.answer.txt has every stage of its answer. Both are
words separated by white space: a field is NAME VALUE, and a list is NAME COUNT and then COUNT numbers.
tutorial/verifying.md in segedu says what each means. SHA256SUMS lists every case and answer.

Cases named "photo" or "16-bit" may be reduced from these photos:

{credits}
"""


def vector_files(version: int = VERSION) -> Iterator[tuple[str, bytes]]:
    """The path and contents of every case and every answer."""
    for algorithm in ALGORITHMS:
        for case in vectors(algorithm, version):
            yield f"{algorithm}/{case.name}.case.txt", case_text(case).encode()
            yield f"{algorithm}/{case.name}.answer.txt", expected_text(case).encode()


def expected_text(case: Case) -> str:
    return answer_text(expected(case), case.algorithm, case.shape)


def checksums(files: Mapping[str, bytes]) -> bytes:
    """As ``sha256sum`` writes them."""
    return "".join(f"{hashlib.sha256(data).hexdigest()}  {name}\n" for name, data in files.items()).encode()


def write_vectors(folder: FilePath) -> int:
    """Write all the vectors, unless that would change a file. Return the number of cases."""
    files = dict(vector_files())
    n_cases = len(files) // 2
    credits = "\n".join(
        f"{name}: {SAMPLES[name]}" for name in ("astronaut", "camera", "chelsea", "coffee", "flower", "horse")
    )
    files["SHA256SUMS"] = checksums(files)
    files["VERSION"] = f"{VERSION}\n".encode()
    files["README.txt"] = README.format(version=VERSION, credits=credits).encode()
    root = resolved(folder)
    for name, data in files.items():
        if os.path.lexists(path := root / name) and not (path.is_file() and path.read_bytes() == data):
            raise FileExistsError(
                f"{str(Path(folder, name))!r} exists with other contents; choose a new folder"
            )
    write_files(root, {name: data for name, data in files.items() if not (root / name).exists()})
    return n_cases


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with writing(folder / name) as file:
            file.write(data)


def new_folder(parent: FilePath, name: str) -> Path:
    """Make `name`-1 inside `parent`, or `name`-2 if that is taken, and so on."""
    root = Path(parent).expanduser()
    root.mkdir(parents=True, exist_ok=True)
    numbers = itertools.count(1)
    while True:
        try:
            (folder := root / f"{name}-{next(numbers)}").mkdir()
        except FileExistsError:
            continue
        return folder


def photo_case(image: ImageLike, algorithm: str) -> Case:
    """Someone's own picture, at segedu's default parameters."""
    if algorithm == "unionfind":
        raise ValueError("unionfind takes no image")
    case = Case(algorithm, YOUR_IMAGE, {"image": as_pixels(image)} | DEFAULTS[algorithm])
    if case.size > MOST_PIXELS:
        raise ValueError(
            f"the image has {case.size:,} pixels, and the limit is {MOST_PIXELS:,}; crop it or scale it down"
        )
    return case


def load_case(path: FilePath, algorithm: str) -> Case:
    """A case from its file, or from the folder in which a failure was saved."""
    file = resolved(path) / "case.txt" if resolved(path).is_dir() else resolved(path)
    try:
        with open(file, "rb") as stream:
            words = Words(iter(lambda: stream.read(2**16), b""))
            case = read_case(words, file.name.removesuffix(".txt").removesuffix(".case"))
            if words.next():
                raise ProtocolError("there is more after the case's 'end'; keep one case in a file")
        if case.algorithm != algorithm:
            raise ValueError(f"it is a case of {case.algorithm}, not of {algorithm}")
        case.check()
    except (ValueError, TypeError) as error:
        raise ValueError(f"cannot replay {os.fspath(path)!r}: {error}") from error
    return case
