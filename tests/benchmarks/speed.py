"""Time segedu and its peers in turn, in one process, and print the ratios as Markdown tables.

    python tests/benchmarks/speed.py [PHOTO] [--small FOLDER] [--only SECTION ...]

The photo is scaled to each size, so give one of at least 12 megapixels. Without one, the sample
photos are tiled. tutorial/performance.md says how to install the peers.
"""

import argparse
import functools
import os
import platform
import statistics
import time
import warnings
from importlib.metadata import version
from pathlib import Path

import numpy as np
import speed_jobs
import speed_processes
from PIL import Image

import segedu

SIZES = 0.15, 1, 12  # megapixels
ROUNDS, SECONDS_A_TURN, LONG = 3, 0.25, 3.0


def photo_at(path, megapixels):
    if path is None:
        tiles = [
            segedu.sample(name)[:300, :400] for name in ("flower", "coffee", "chelsea", "astronaut", "rocket")
        ]
        height, width = round((megapixels * 0.75e6) ** 0.5), round((megapixels / 0.75e-6) ** 0.5)
        rows = [[tiles[(2 * i + j) % 5] for j in range(width // 400 + 1)] for i in range(height // 300 + 1)]
        return np.vstack([np.hstack(row) for row in rows])[:height, :width].copy()
    photo = Image.fromarray(segedu.load_image(path)).convert("RGB")
    scale = (megapixels * 1e6 / (photo.width * photo.height)) ** 0.5
    return np.array(
        photo.resize((round(scale * photo.width), round(scale * photo.height)), Image.Resampling.LANCZOS)
    )


def once(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def race(jobs):
    """Each job's median time in seconds. They take turns, so that a slow spell hits all alike."""
    warm_ups = [once(job) for job in jobs]
    times = [[] for _ in jobs]
    for turn in range(ROUNDS):
        for job, warm_up, taken in zip(jobs, warm_ups, times, strict=True):
            if turn == 0 or warm_up < LONG or taken[0] < LONG:
                time.sleep(0.1)  # OpenMP's threads spin for a while after their work
                end = time.perf_counter() + SECONDS_A_TURN
                while time.perf_counter() < end:
                    taken.append(once(job))
    return [statistics.median(taken) for taken in times]


def table(title, *columns):
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def ms(seconds):
    return f"{1000 * seconds:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def against_peers(images, title, races):
    table(f"{title}: segedu's time, and how many times as long each peer takes", "Job", "Peer", *images)
    for name, make in races.items():
        results = []
        for image in images.values():
            jobs = make(image)
            results.append(race(list(jobs.values())))
        row(f"`{name}`", "", *(ms(times[0]) for times in results))
        for i, peer in list(enumerate(jobs))[1:]:
            row("", peer, *(f"{times[i] / times[0]:.1f}×" for times in results))


def peers(path):
    against_peers({f"{size} MP": photo_at(path, size) for size in SIZES}, "Photos", speed_jobs.RACES)


def own_data(path):
    against_peers(
        {f"{size} MP": photo_at(path, size) for size in (0.15, 4)}, "Masks and bands", speed_jobs.OWN_DATA
    )


def small(folder):
    """Ten photos from a folder, at their own size."""
    paths = sorted(Path(folder).glob("*.jpg"))
    table("`slic` on ten small photos", "Peer", "Least", "Median", "Most")
    races = [
        list(speed_jobs.slic(segedu.load_image(path)).items())[:3] for path in paths[:: len(paths) // 10][:10]
    ]
    times = np.array([race([job for _, job in jobs]) for jobs in races])
    for i in 1, 2:
        row(
            races[0][i][0],
            *(f"{ratio:.1f}×" for ratio in np.quantile(times[:, i] / times[:, 0], [0, 0.5, 1])),
        )


def cliffs(path):
    photo = photo_at(path, 1)
    noise = np.random.default_rng(0).integers(0, 256, photo.shape, np.uint8)
    images = {"Noise": noise, "Flat": np.full_like(photo, (200, 120, 40))}
    names = "slic", "felzenszwalb", "kmeans", "slic_global"
    against_peers(images, "Other images of 1 MP", {name: speed_jobs.RACES[name] for name in names})


def references(path):
    table("The references at 0.15 MP", "Job", "Time", "Times scikit-image's")
    image = photo_at(path, 0.15)
    for name in "slic", "felzenszwalb":
        ours = lambda name=name: getattr(segedu, name)(image, backend="reference")  # noqa: E731
        slow, peer = race([ours, speed_jobs.RACES[name](image)["scikit-image"]])
        row(f"`{name}`", ms(slow), f"{slow / peer:.1f}×")


def growth(path):
    table("Growth and memory", "Job", "Time per pixel, 12 MP over 1.2 MP", "Peak per pixel, 12 MP")
    images = photo_at(path, 1.2), photo_at(path, 12)
    for name in "slic", "felzenszwalb", "kmeans", "slic_global", "merge_regions":
        times = race([speed_jobs.RACES[name](image)["segedu"] for image in images])
        small, large = (1e9 * taken / image[..., 0].size for taken, image in zip(times, images, strict=True))
        peak = speed_processes.peak_bytes(name, images[1]) / images[1][..., 0].size
        row(f"`{name}`", f"{large / small:.2f}", f"{peak:.0f} bytes")


def crowds(path):
    table("`slic_global` at 25 pixels a superpixel", "Photo", "Per pixel")
    for size in 0.4, 4:
        image = photo_at(path, size)
        (taken,) = race([functools.partial(segedu.slic_global, image, image.size // 75, backend="numba")])
        row(f"{size} MP", f"{1000 * taken / size:.0f} ns")


def regions(path):
    table("`merge_regions` on 12 MP, from a million regions", "Regions", "Time")
    image = photo_at(path, 12)
    y, x = np.indices(image.shape[:2], np.int32)
    blocks = y // 3 * image.shape[1] + x // 4
    row("blocks", ms(*race([lambda: segedu.merge_regions(image, blocks, backend="numba")])))
    scattered = np.random.default_rng(0).permuted(blocks)
    start = time.perf_counter()
    try:
        segedu.merge_regions(image, scattered)
    except ValueError:
        row("scattered, and refused", ms(time.perf_counter() - start))


def first_calls(path):
    table(
        "A first call and its picture, with an empty cache", "Job", "Photo", "Default", "Reference", "numba"
    )
    for name in "kmeans", "slic", "felzenszwalb", "merge_regions":
        for size in 0.06, 1:
            times = [
                speed_processes.first_call(name, photo_at(path, size), each)
                for each in ("auto", "reference", "numba")
            ]
            row(f"`{name}`", f"{size} MP", *map(ms, times))


def options(path):
    table("Other options", "Call", *(f"{size} MP" for size in SIZES))
    jobs = [speed_jobs.options(photo_at(path, size)) for size in SIZES]
    for name in jobs[0]:
        row(name, *map(ms, race([each[name] for each in jobs])))


def command(path):
    table("`segedu slic`, whole process", "Photo", "scikit-image script", "segedu", "Very first run")
    for size in SIZES:
        with speed_processes.commands(photo_at(path, size)) as jobs:
            script, warm, first = race(jobs)
        row(f"{size} MP", ms(script), *(f"{ms(taken)} ({taken / script:.2f}×)" for taken in (warm, first)))


def main():
    sections = {
        section.__name__: section
        for section in (
            peers,
            own_data,
            cliffs,
            references,
            growth,
            crowds,
            regions,
            options,
            first_calls,
            command,
        )
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photo", nargs="?")
    parser.add_argument("--small", metavar="FOLDER", help="of JPEG photos, such as BSDS500's images/train")
    parser.add_argument("--only", nargs="*", choices=sections, default=sections)
    args = parser.parse_args()
    warnings.filterwarnings("ignore", "Number of distinct clusters")  # scikit-learn, on the flat image
    warnings.filterwarnings("ignore", "Got image with third dimension")  # scikit-image, on bands
    libraries = ", ".join(f"{name} {version(name)}" for name in speed_jobs.LIBRARIES)
    print(f"Python {platform.python_version()}, {libraries}")
    print(f"{os.cpu_count()} cores; segedu uses {segedu.get_threads()} threads")
    for name in args.only:
        sections[name](args.photo)
    if args.small:
        small(args.small)


if __name__ == "__main__":
    main()
