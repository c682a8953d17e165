"""Run the examples in tutorial/specification.md, read from the page itself, against the reference.

An example is a call followed by `name = value` lines; an indented line continues the one above.
Values are compared as text, because two 17-digit decimals can read back as the same float.
"""

import inspect
import json
import re
from pathlib import Path

import numpy as np
import pytest

import segedu
from segedu.clustering import reference as clustering
from segedu.color import reference as color
from segedu.graph.edges import reference as edges
from segedu.images import as_pixels, as_raster
from segedu.runtime.random import SplitMix64
from segedu.superpixels import grid
from segedu.superpixels import reference as superpixels
from segedu.superpixels.connectivity import reference as connectivity
from segedu.superpixels.whole_image import reference as whole_image
from segedu.tracing import plan

PATH = Path(__file__).parents[2] / "tutorial" / "specification.md"
PAGE = PATH.read_text(encoding="utf-8")
EXAMPLES = re.findall(r"^```text example\n(.*?)^```$", PAGE, re.MULTILINE | re.DOTALL)
CALLS = {}


def call(function):
    """Let examples call this function, which returns every value that they may quote."""
    CALLS[function.__name__] = function
    return function


def results(algorithm, *args, **options):
    result = algorithm(*args, **options, backend="reference")
    names = "labels", "centers", "positions", "n_iter", "converged", "inertia"
    return {name: getattr(result, name) for name in names if hasattr(result, name)}


def in_phase(states, phase):
    return [state for state in states if state.phase == phase]


def lloyd_results(algorithm, *args, **options):
    assignments = in_phase(segedu.steps(algorithm, *args, **options), "assign")
    return results(algorithm, *args, **options) | {
        "initial_centers": assignments[0].centers,
        "assignments": [state.labels for state in assignments],
    }


@call
def renumber(labels):
    return {"labels": segedu.Segmentation(labels, labels).labels}


@call
def constants():
    names = "TO_X", "TO_Y", "TO_Z", "FROM_R", "FROM_G", "FROM_B", "BRIGHTNESS"
    pairs = np.vstack([color.RGB_TO_RELATIVE_XYZ, color.RELATIVE_XYZ_TO_RGB, color.LUMINANCE])[:, ::2]
    return dict(zip(names, pairs, strict=True))


@call
def rgb_to_lab(image):
    return {
        "linear": color.to_linear(as_pixels(image) / 255),
        "lab": segedu.rgb_to_lab(image, backend="reference"),
    }


@call
def lab_to_rgb(lab):
    return {"rgb": segedu.lab_to_rgb(lab, backend="reference")}


@call
def luminance(image):
    return {"luminance": segedu.luminance(image, backend="reference")}


@call
def random(seed, count, limit):
    first, second = SplitMix64(seed), SplitMix64(seed)
    return {
        "next": [first.next() for _ in range(count)],
        "below": [second.below(limit) for _ in range(count)],
    }


@call
def to_grid(values):
    return {"values": clustering.to_grid([np.array(values)])[:, 0].astype(np.float64)}


@call
def lloyd(points, centers):
    return lloyd_results(segedu.lloyd, points, centers)


@call
def kmeans(image, **options):
    return lloyd_results(segedu.kmeans, image, **options)


@call
def slic_global(image, **options):
    result = segedu.slic_global(image, **options, backend="reference")
    return results(segedu.slic_global, image, **options) | {
        "ratio": result.color_scale,
        "initial_pixels": whole_image.initial_pixels(result.labels.size, options["n_segments"]),
    }


@call
def cells(height, width, n):
    boxes = grid.grid_cells(height, width, n)
    return {"spacing": grid.grid_spacing(height, width, n), "cells": boxes, "middles": grid.middles(boxes)}


@call
def slic(image, **options):
    states = list(segedu.steps(segedu.slic, image, **options))
    return results(segedu.slic, image, **options) | {
        "gradient": superpixels.gradient(states[0].features),
        "seeds": in_phase(states, "nudge")[0].centers[:, superpixels.POSITION],
        "first_labels": in_phase(states, "assign")[0].labels,
        "first_spread": in_phase(states, "update")[0].color_spread,
    }


@call
def connect(labels, seeds, L, center_L):
    lab, centers = (np.multiply.outer(lightness, [1.0, 0, 0]) for lightness in (L, center_L))
    return {
        "pieces": connectivity.find_pieces(np.array(labels)),
        "labels": connectivity.enforce_connectivity(np.array(labels), np.array(seeds), lab, centers),
    }


@call
def union_find(n, calls):
    sets = segedu.UnionFind(n)
    returns = [getattr(sets, method)(*items) for method, *items in calls]
    return {"returns": returns, "parent": sets.parent, "n_sets": sets.n_sets}


@call
def blur(values, sigma):
    return {"mask": edges.gaussian_mask(sigma), "blurred": edges.blur(np.array(values), sigma)}


@call
def offsets(radius):
    return {"offsets": edges.disc_offsets(radius, (1000, 1000))}


@call
def felzenszwalb(image, **options):
    checked = plan(segedu.felzenszwalb, image, **options)
    values, _, sigma, _, neighbors = checked.args
    listed = edges.build_edges(edges.blur(values, sigma), neighbors)
    steps = list(checked.steps())
    return results(segedu.felzenszwalb, image, **options) | {
        "edges": np.stack([listed.p, listed.q], axis=1),
        "weights": listed.weight,
        "order": [(step.p, step.q) for step in steps if step.verdict != "small"],
        "merges": [(step.p, step.q) for step in steps if step.verdict == "merge"],
        "mint": [step.mint for step in steps if step.verdict == "merge"],
        "small_merges": [(step.p, step.q) for step in steps if step.verdict == "small"],
    }


@call
def depth(image):
    return {"pixels": as_pixels(image)[..., 0]}


@call
def measurements(values):
    return {"pixels": as_raster(segedu.measurements(values)).levels}


@call
def masked_cells(mask, n):
    state = next(segedu.steps(segedu.slic, np.zeros(np.shape(mask)), n, mask=mask))
    return {"spacing": state.spacing, "labels": state.labels, "middles": state.centers[:, :2]}


@call
def masked_blur(image, mask, sigma):
    values = plan(segedu.felzenszwalb, image, feature="luminance", mask=mask).args[0]
    return {"blurred": edges.blur(values, sigma)[..., 0]}


def written(value):
    """A value as the page writes it. A float gets the fewest digits that identify it in its own type."""
    if isinstance(value, list | tuple | np.ndarray):
        return f"[{', '.join(map(written, value))}]"
    if isinstance(value, float | np.floating):
        return "NaN" if np.isnan(value) else np.format_float_positional(value + 0, trim="-")  # + 0 drops -0
    return str(value).lower()


def run(line):
    name, arguments = re.fullmatch(r"(\w+)\((.*)\)", line).groups()
    return CALLS[name](**json.loads("{" + re.sub(r"(\w+)=", r'"\1":', arguments) + "}"))


def check(example):
    first, *claims = re.sub(r"\n +", " ", example).splitlines()
    assert claims, "an example must state a value"
    values = run(first)
    for claim in claims:
        name, expected = re.split(" += ", claim)
        assert expected == written(values[name]), name


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.partition("(")[0])
def test_example(example):
    check(example)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.partition("(")[0])
def test_a_changed_last_digit_fails(example):
    before, digit, after = re.fullmatch(r"(.*)(\d)(\D*)", example, re.DOTALL).groups()
    with pytest.raises(AssertionError):
        check(f"{before}{int(digit) ^ 1}{after}")


def test_no_example_is_skipped():
    assert len(EXAMPLES) == len(re.findall(r"^\s*```.*example", PAGE, re.MULTILINE))
    assert {example.partition("(")[0] for example in EXAMPLES} == set(CALLS)


@pytest.mark.parametrize("name", ["kmeans", "slic_global", "slic", "felzenszwalb"])
def test_stated_defaults(name):
    stated = re.search(rf"^## {name}\n\nDefaults: `(.*?)`", PAGE, re.MULTILINE)[1]
    options = {key: json.loads(value) for key, value in re.findall(r"(\w+)=([^,]+)", stated)}
    algorithm, image = getattr(segedu, name), np.zeros((30, 30))
    defaults = {key: parameter.default for key, parameter in inspect.signature(algorithm).parameters.items()}
    assert set(options) == set(defaults) - {"image", "mask", "backend"}
    assert all(defaults[key] in (value, None) for key, value in options.items())
    # A default of None is settled later, so compare the checked arguments too.
    raster = as_raster(image)
    np.testing.assert_equal(plan(algorithm, raster, **options).args, plan(algorithm, raster).args)


def test_every_stage_is_marked():
    tables = PATH.with_name("verifying.md").read_text(encoding="utf-8").split("\n## The stages\n")[1]
    stages = set(re.findall(r"^\| `(\w+)`", tables.split("\n## ")[0], re.MULTILINE))
    marked = set(re.findall(r"`(\w+)`", "\n".join(re.findall(r"^> .*", PAGE, re.MULTILINE))))
    assert stages and stages <= marked


def test_links_within_the_page():
    headings = re.findall(r"^#+ (.*)", PAGE, re.MULTILINE)
    anchors = {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}
    assert set(re.findall(r"\]\(#(.*?)\)", PAGE)) <= anchors
