import errno
import os

import pytest

from segedu.runtime.writing import discard_drafts, extension_of, writing

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions, links and pipes")


def write(path, data=b"new"):
    with writing(path) as file:
        file.write(data)


def test_the_file_appears_only_at_the_end(tmp_path):
    path = tmp_path / ("long" * 63)
    with writing(path) as file:
        file.write(b"new")
        assert not path.exists()
    assert path.read_bytes() == b"new" and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("error", [KeyboardInterrupt(), MemoryError(), OSError(errno.ENOSPC, "No space")])
def test_a_failure_keeps_the_earlier_file(tmp_path, error):
    path = tmp_path / "a"
    write(path, b"old")
    with pytest.raises(type(error)), writing(path) as file:
        file.write(b"half")
        raise error
    assert path.read_bytes() == b"old" and list(tmp_path.iterdir()) == [path]


def test_an_error_names_the_file_being_written(tmp_path):
    with pytest.raises(OSError) as caught, writing(tmp_path / "outer"), writing(tmp_path / "inner"):
        raise OSError(errno.ENOSPC, "No space")
    assert str(caught.value) == f"cannot write {str(tmp_path / 'inner')!r}: no space"


@posix
def test_permissions_are_the_usual_ones_or_the_earlier_ones(tmp_path):
    (tmp_path / "plain").touch()
    (tmp_path / "private").touch(0o600)
    write(tmp_path / "new")
    write(tmp_path / "private")
    assert (tmp_path / "new").stat().st_mode == (tmp_path / "plain").stat().st_mode
    assert (tmp_path / "private").stat().st_mode & 0o777 == 0o600


@posix
def test_links_and_the_home_folder_are_followed(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "link").symlink_to("real")
    write("~/link")
    assert (tmp_path / "link").is_symlink() and (tmp_path / "real").read_bytes() == b"new"


@posix
def test_what_is_no_ordinary_file_is_refused(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "loop").symlink_to("loop")
    for name, cause in {"pipe": "ordinary", "loop": "ordinary", ".": "a folder", "no/a": "no folder"}.items():
        with pytest.raises(OSError, match=cause):
            write(tmp_path / name)
    assert (tmp_path / "pipe").is_fifo()


def test_a_protected_file_is_kept(tmp_path, monkeypatch):
    write(tmp_path / "a", b"old")
    monkeypatch.setattr(os, "access", lambda path, mode: path.name != "a")  # chmod does not stop root
    with pytest.raises(PermissionError, match="it is read-only"):
        write(tmp_path / "a")
    assert (tmp_path / "a").read_bytes() == b"old"


@posix
def test_drafts_can_be_discarded_from_outside(tmp_path):
    with pytest.raises(KeyboardInterrupt), writing(tmp_path / "a"):
        assert os.listdir(tmp_path)
        discard_drafts()
        assert not os.listdir(tmp_path)
        raise KeyboardInterrupt


def test_extensions():
    assert extension_of("a.b.PNG", [".png"]) == ".png"
    with pytest.raises(ValueError, match=r"'a\.txt'.*\.png, \.gif"):
        extension_of("a.txt", [".png", ".gif"])
