import numpy as np
import pytest
from PIL import Image

from segedu import Segmentation
from segedu.segmentation.loading import load_labels
from segedu.segmentation.saving import save_labels

LABELS = [[1, 1, 2], [3, 100000, 2]]
TABLES = {
    "writematrix": "1,1,2\n3,100000,2\n",
    "csvwrite": "1,1,2\n3,1e+05,2\n",
    "save -ascii": "   1.0000000e+00   1.0000000e+00   2.0000000e+00\n"
    "   3.0000000e+00   1.0000000e+05   2.0000000e+00\n",
    "write.csv": '"","V1","V2","V3"\n"1",1,1,2\n"2",3,1e+05,2\n',
    "write.csv without row names": '"V1","V2","V3"\n1,1,2\n3,1e+05,2\n',
    "write.csv without quotes": ",V1,V2,V3\n1,1,1,2\n2,3,1e+05,2\n",
    "write.csv with numbers for names": '"","1","2","3"\n"1",1,1,2\n"2",3,1e+05,2\n',
    "write.csv2": '"";"V1";"V2";"V3"\n"1";1;1;2\n"2";3;1e+05;2\n',
    "write.table": '"V1" "V2" "V3"\n"1" 1 1 2\n"2" 3 1e+05 2\n',
    "write.table without quotes": "V1\tV2\tV3\n1\t1\t1\t2\n2\t3\t1e+05\t2\n",
    "write.table without a header": '"1" 1 1 2\n"2" 3 1e+05 2\n',
    "two headers": ",V1,V2,V3\n-,-,-,-\n1,1,1,2\n2,3,1e+05,2\n",
    "pandas": ",0,1,2\n0,1,1,2\n1,3,100000,2\n",
    "spreadsheet": "\ufeffMy labels;;\r\n1,0;1,0;2,0\r\n3,0;100000,0;2,0\r\n",
    "three decimals": "1.000,1.000,2.000\n3.000,100000.000,2.000\n",
    "Python's csv on Windows": "1,1,2\r\r\n3,100000,2\r\r\n",
    "quoted": '"1","1","2"\n"3","100000","2"',
    "typed": "# by me\n1, 1, 2,\n3, 100000, 2,\n\n",
    "titled": "My labels\n1,1,2\n3,100000,2\n",
    "titled in as many words as a header": "My labels\n1 1 2\n3 100000 2\n",
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("text", TABLES.values(), ids=TABLES)
def test_tables_as_people_save_them(text, tmp_path):
    (tmp_path / "a.CSV").write_bytes(text.encode())
    assert load_labels(tmp_path / "a.CSV").tolist() == LABELS


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-8-sig", "cp1252"])
def test_encodings_and_a_negative_label(encoding, tmp_path):
    (tmp_path / "a.csv").write_bytes("Höhe,Maß\r\n-1,0\r\n1,-1\r\n".encode(encoding))
    assert load_labels(tmp_path / "a.csv").tolist() == [[-1, 0], [1, -1]]


@pytest.mark.parametrize(
    ("text", "line"), [("1,2\n\n3,4\n", 2), (",\n1,2\n3,4\n", 1), ("Title;\n;\n1;2\n3;4\n;\n", 2)]
)
def test_spacing_is_skipped_with_a_warning(text, line, tmp_path):
    (tmp_path / "a.csv").write_text(text)
    with pytest.warns(UserWarning, match=f"line {line}.* of 'a.csv' was skipped"):
        assert load_labels(tmp_path / "a.csv").tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("7", [[7]]),
        ('"","V1"\n"1",4\n"2",5\n', [[4], [5]]),
        ('"V1"\n"1" 4\n"2" 5\n', [[4], [5]]),
        ("x\n4\n5\n", [[4], [5]]),
    ],
)
def test_narrow_tables(text, labels, tmp_path):
    (tmp_path / "a.txt").write_text(text)
    assert load_labels(tmp_path / "a.txt").tolist() == labels


@pytest.mark.parametrize(
    "options", [{}, {"delimiter": ","}, {"fmt": "%7d"}, {"header": "a b", "delimiter": "\t"}]
)
def test_savetxt(options, tmp_path):
    np.savetxt(tmp_path / "a.txt", LABELS, **options)
    assert load_labels(tmp_path / "a.txt").tolist() == LABELS


@pytest.mark.parametrize(
    "array", [np.array(LABELS, ">u4"), np.asfortranarray(LABELS, float), np.dstack([LABELS])]
)
def test_arrays(array, tmp_path):
    np.save(tmp_path / "a.npy", array)
    assert load_labels(tmp_path / "a.npy").tolist() == LABELS


@pytest.mark.parametrize("name", ["a.npy", "a.csv", "a.png"])
def test_what_segedu_saves(name, tmp_path):
    labels = np.arange(600).reshape(20, 30)
    save_labels(Segmentation(np.zeros((20, 30)), labels), tmp_path / name)
    assert np.array_equal(load_labels(tmp_path / name), labels)


def test_pictures(tmp_path):
    def loaded(picture):
        picture.save(tmp_path / "a.png")
        return load_labels(tmp_path / "a.png")

    gray = Image.fromarray(np.array([[0, 1, 2]], np.uint8))
    for mode in ("L", "LA", "RGB", "RGBA"):
        assert loaded(gray.convert(mode)).tolist() == [[0, 1, 2]]
    gray.putpalette([9, 9, 9] * 3)  # a color map may repeat its colors
    assert loaded(gray).tolist() == [[0, 1, 2]]
    a, b, c = loaded(Image.fromarray(np.array([[[1, 0, 0], [0, 1, 0], [1, 0, 0]]], np.uint8)))[0]
    assert a == c != b


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.csv", b"", "no numbers"),
        ("a.csv", b"1,2\n3\n4,5\n", "line 2 has 1 labels"),
        ("a.csv", b"1,2\n3,4\n5\n", "line 3 has 1 labels"),
        ("a.csv", b"NA,NA\n1,2\n", "line 1 has 'NA'"),
        ("a.csv", b"1,,2\n1,2,3\n", "line 1 has an empty cell"),
        ("a.csv", b",1,2\n1,1,2\n1,1,2\n", "line 1 has an empty cell"),
        ("a.csv", b"1,2\n3,0.5\n", "row 2, column 2 holds 0.5"),
        ("a.csv", b"#N/A,1\n1,2\n", "line 1 has '#N/A'"),
        ("a.csv", b",V1,V2\n1,5,\n2,6,\n", "header names 2 columns"),
        ("a.csv", b"1,nan\n", "holds nan"),
        ("a.csv", b"1;1,000\n", "'1,000'"),
        ("a.csv", b"1,1.2346e+05\n", "writematrix"),
        ("a.csv", b"1;999\n1;1.000\n", "line 2 has '1.000', which could mean 1 or 1000"),
        ("a.csv", b"1,2\n,\n3,4\n", "line 2 is a row of empty cells"),
        ("a.csv", b"1\n\n3\n", "line 2 is a row of empty cells"),
        ("a.csv", b"#N/A,#N/A\n1,2\n", "line 1 has '#N/A'"),
        ("a.csv", b"V1;V2\n#NV;#WERT!\n1;2\n", "line 2 has '#NV'"),
        ("a.npy", b"1,2,3,4,5,6", "magic"),
        ("a.png", b"1,2", "not an image"),
        ("a.jpg", b"", "must end in"),
    ],
)
def test_an_error_names_the_file_and_the_cause(name, data, cause, tmp_path):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(ValueError, match=f"{name}.*{cause}"):
        load_labels(tmp_path / name)


@pytest.mark.parametrize(
    "array", [np.zeros((2, 2, 3)), np.zeros((0, 2)), np.array([["a"]]), np.array([[{}]])]
)
def test_other_arrays_are_refused(array, tmp_path):
    np.save(tmp_path / "a.npy", array)
    with pytest.raises(ValueError, match=r"H×W map|allow_pickle"):
        load_labels(tmp_path / "a.npy")
