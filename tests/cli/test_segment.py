import errno
import inspect
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import segedu
from segedu.cli import build_parser, segment
from segedu.cli.methods import METHODS

posix = pytest.mark.skipif(os.name != "posix", reason="needs links and any character in a name")


def read(path):
    return np.asarray(Image.open(path))


def raising(error):
    def fail(*args):
        raise error

    return fail


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.command)
def test_defaults_and_help_come_from_the_function(run, method):
    args = build_parser().parse_args([method.command, "a.png", "-o", "x.png"])
    parameters = inspect.signature(method.function).parameters
    assert method.settings(args) == {name: parameters[name].default for name in method.parameters}
    help_text = "\n".join(run(f"{method.command} --help").out)
    assert all(f"--{name.replace('_', '-')}" in help_text for name in method.parameters)
    assert "`" not in help_text


@pytest.mark.parametrize(
    ("line", "settings", "picture"),
    [
        ("kmeans", {}, lambda r: r.mean_colors()),
        (
            "kmeans -n 4 --space rgb --seed 3",
            dict(n_clusters=4, space="rgb", seed=3),
            lambda r: r.mean_colors("rgb"),
        ),
        (
            "kmeans --init '20, 0, 0; 80 10 -30;' --overlay",
            dict(init=[[20, 0, 0], [80, 10, -30]]),
            lambda r: r.overlay(),
        ),
        (
            "slic -n 9 --adaptive --no-connected",
            dict(n_segments=9, adaptive=True, connected=False),
            lambda r: r.overlay(),
        ),
        ("slic -n 9 --highlight 0 --color blue", dict(n_segments=9), lambda r: r.highlight(0, "blue")),
        ("slic -n 9 --size 200", dict(n_segments=9), lambda r: r.resized(200).overlay()),
        (
            "slic-global -n 9 --compactness 0.5 --largest 3",
            dict(n_segments=9, compactness=0.5),
            lambda r: r.largest(3),
        ),
        ("felzenszwalb", {}, lambda r: r.largest(40)),
        (
            "felzenszwalb -k 50.5 --graph grid4 --mean-colors",
            dict(k=50.5, graph="grid4"),
            lambda r: r.mean_colors(),
        ),
    ],
)
def test_the_command_gives_what_the_function_gives(run, photo, line, settings, picture):
    expected = getattr(segedu, line.split()[0].replace("-", "_"))(photo, **settings, backend="reference")
    outcome = run(f"{line} a.png -o x.png --labels x.npy")
    assert outcome == (0, [f"a.png: {expected.n_segments} segments -> x.png, x.npy"], [], ["x.npy", "x.png"])
    assert np.array_equal(np.load("x.npy"), expected.labels)
    assert np.array_equal(read("x.png"), picture(expected))


@pytest.mark.parametrize("extension", ["PNG", "jpg", "webp", "tif", "bmp", "ppm"])
def test_formats(run, photo, extension):
    run(f"kmeans a.png -o x.{extension}")
    assert Image.open(f"x.{extension}").format == Image.registered_extensions()[f".{extension.lower()}"]
    error = np.abs(
        read(f"x.{extension}").astype(int) - segedu.kmeans(photo, backend="reference").mean_colors()
    )
    assert error.mean() <= (4 if extension == "jpg" else 0)


def test_threads(run):
    try:
        run("kmeans a.png -o x.png --threads 3")
        assert segedu.get_threads() == 3
    finally:
        segedu.set_threads(None)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("slick a.png", "invalid choice"),
        ("slic a.png", "-o/--output"),
        ("slic a.png b.png -o out -n 0", "--n-segments must be at least 1"),
        ("slic a.png b.png -o out -n 1.5", "--n-segments"),
        ("slic a.png b.png -o out --compactness nan", "--compactness must be"),
        ("slic a.png b.png -o out --threads 0", "--threads must be"),
        ("felzenszwalb a.png b.png -o out -k -1", "--k must be"),
        ("kmeans a.png b.png -o out --init best", "--init must be one of"),
        ("kmeans a.png b.png -o out --init c1.csv", "write centers as"),
        ("kmeans a.png b.png -o out --init '1,2,3;4,5'", "--init has rows of different lengths"),
        ("kmeans a.png b.png -o out --init '1;2' -n 3", "--init has 2 centers but --n-clusters is 3"),
        ("slic a.png -o x.png --largest 0", "--largest must be"),
        ("slic a.png -o x.png --highlight 1,x", "write labels as"),
        ("slic a.png -o x.png --highlight -1", "labels start at 0"),
        ("slic a.png -o x.jpg --cut-out 1", "clear pixels"),
        ("slic a.png -o out/ --format bmp --cut-out 1", "clear pixels"),
        ("slic a.png -o x.png --table x.txt", "must end in"),
        ("slic a.png -o x.png --table x.csv --labels x.csv", "both be saved"),
        ("slic a.png b.png -o out --table x.csv", "--table takes csv"),
        ("felzenszwalb a.png -o x.png --graph grid6", "invalid choice"),
        ("slic a.png -o x.png --size 0", "--size must be"),
        ("slic a.png -o x.png --overlay --mean-colors", "not allowed with"),
        ("slic a.png -o x.png --color blurple", "--color must be"),
        ("kmeans a.png -o x.png --color red", "add --overlay"),
        ("slic a.png -o x.txt", "must end in"),
        ("slic a.png -o x", "a final /"),
        ("slic a.png -o ''", "empty"),
        ("slic a.png -o x.png --format jpg", "contradicts"),
        ("slic a.png -o x.png --labels x.jpg", "must end in"),
        ("slic a.png -o no/x.png", "no folder"),
        ("slic a.png -o x.png --labels no/x.npy", "no folder"),
        ("slic a.png -o b.png/out/", "not a folder"),
        ("slic a.png b.png -o x.png", "give -o a folder"),
        ("slic a.png b.png -o out --labels x.npy", "npy, csv or png"),
        ("slic a.png -o ./no/../a.png", "overwrite the input 'a.png'"),
        ("slic a.png -o x.png --labels a.png", "overwrite the input"),
        ("slic a.png a-slic.png -o .", "overwrite the input 'a-slic.png'"),
        ("slic a.png -o x.png --labels ./X.png", "both be saved"),
        ("slic a.png other/a.png -o out", "both be saved"),
        ("slic sample:dog -o x.png", "choose from flower"),
        ("slic coffee -o x.png", "sample:coffee"),
    ],
)
def test_refused_once_and_before_any_image_is_read(refused, monkeypatch, line, cause):
    monkeypatch.setattr(segment, "read", raising(AssertionError("too late")))
    refused(line, cause)


@posix
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_no_input_is_overwritten_through_a_link(refused, link):
    link("a.png", "link.png")
    refused("slic a.png -o link.png", "overwrite the input")
    refused("slic link.png -o a.png", "overwrite the input")


@pytest.mark.parametrize("output", ["x.png", ".", "new/"])
def test_a_read_only_folder_is_refused(refused, monkeypatch, output):
    monkeypatch.setattr(os, "access", lambda *_: False)  # chmod does not stop root
    refused(f"slic a.png -o {output}", "read-only")


def test_what_depends_on_the_image_is_refused_with_nothing_written(refused):
    Image.new("L", (65_537, 1)).save("long.png")
    refused("slic a.png -n 9 -o out/ --highlight 9", "'a.png': --highlight must be between 0 and 8", 1)
    refused("slic a.png -n 9 -o out/ --cut-out 0,9", "'a.png': --cut-out must be between 0 and 8", 1)
    refused("kmeans long.png -o x.jpg", "at most 65,500", 1)
    Image.fromarray(np.arange(65_537).astype(np.uint8)[None]).save("long.png")
    refused("felzenszwalb long.png -o out/ --labels png -k 0 --min-size 0 --sigma 0", "do not fit", 1)


def test_a_batch_goes_on_past_bad_files(run, photo):
    Path("bad.png").write_text("not a picture")
    outcome = run("kmeans bad.png a.png missing.png b.png a.png -o new/out --labels csv --format bmp")
    assert outcome.status == 1 and outcome.out[-1] == "2 of 4 images done"
    assert len(outcome.err) == 2 and "'bad.png'" in outcome.err[0] and "'missing.png'" in outcome.err[1]
    names = ["a-kmeans-labels.csv", "a-kmeans.bmp", "b-kmeans-labels.csv", "b-kmeans.bmp"]
    assert sorted(os.listdir("new/out")) == names
    labels = np.loadtxt("new/out/b-kmeans-labels.csv", delimiter=",")
    assert np.array_equal(labels, segedu.kmeans(photo[::-1], backend="reference").labels)


def test_the_same_stem_twice_and_a_sample(run):
    Image.open("a.png").save("a.bmp")
    outcome = run("kmeans a.png a.bmp sample:horse -o .")
    assert outcome.changed == ["a.bmp-kmeans.png", "a.png-kmeans.png", "horse-kmeans.png"]


@posix
def test_odd_names_stay_on_one_line(run):
    shutil.copy("a.png", "100% $a\n\x1b[31m.png")
    outcome = run("kmeans -o .", "100% $a\n\x1b[31m.png")
    assert outcome.out == [r"100% $a\n\x1b[31m.png: 2 segments -> 100% $a\n\x1b[31m-kmeans.png"]


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (MemoryError(), "out of memory"),
        (OSError(errno.ENOSPC, "No space left on device"), "no space left"),
        (RuntimeError("two\nlines"), "unexpected RuntimeError"),
    ],
)
def test_a_failure_to_save_labels_keeps_the_earlier_picture(refused, monkeypatch, error, cause):
    monkeypatch.setattr(segment, "save_labels", raising(error))
    refused("kmeans a.png -o b.png --labels npy", cause, 1)


def test_an_interrupt_ends_a_batch(run, monkeypatch):
    monkeypatch.setattr(segment, "save_labels", raising(KeyboardInterrupt()))
    assert run("kmeans a.png b.png -o . --labels npy") == (130, [], ["segedu: stopped"], [])
