"""Zip archives."""

import gzip
import io
import tracemalloc
import zipfile

import pytest

import lifecast
from engine.formats import patterns_in
from engine.formats.archives import MAX_FILES
from engine.limits import MAX_TEXT_BYTES
from tests.support.tables import DRIFT, DRIFTERS

RLE = "x = 3, y = 3\nbo$2bo$3o!"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def test_a_pattern_is_found_with_its_rule_among_other_files():
    files = {
        "README.txt": "Open the pattern.",
        "__MACOSX/._ship.rle": "3o!",
        "ship.png": b"\x89PNG\0\0",
        "folder/": "",
        "folder/ship.rle.gz": gzip.compress(DRIFTERS.encode("utf-16")),
        "Drift.rule": DRIFT,
    }
    assert lifecast.parse(zipped(files)) == lifecast.parse(DRIFTERS + DRIFT)
    assert lifecast.parse(zipped({"Drift.rule": DRIFT})) == lifecast.parse(DRIFT)


def test_what_is_left_in_an_archive_is_told_and_offered():
    content = zipped({"notes.txt": "3o!", "a.rle": RLE, "b.cells": "OO\nOO", "go.lua": "2o$o!"})
    pattern = lifecast.parse(content)
    assert pattern.population == 5
    assert "scripts were not run" in pattern.notices[0] and "This is a.rle" in pattern.notices[1]
    assert [lifecast.parse(text).population for text in patterns_in(content, 9)[0]] == [5, 4, 3]


def test_a_refusal_names_its_cause():
    whole = zipped({"a.rle": RLE}, zipfile.ZIP_STORED)
    flags = whole.index(b"PK\x01\x02") + 8
    for content, cause in [
        (whole[:-9], "damaged or cut off"),
        (whole.replace(b"2bo", b"3bo"), "damaged"),
        (whole[:flags] + b"\1" + whole[flags + 1 :], "password"),
        (zipped({"a.rle": RLE}, zipfile.ZIP_BZIP2), "packed unusually"),
        (zipped({"a.py": "print('3o!')"}), "only scripts"),
        (zipped({"xl/workbook.xml": "<a/>"}), "saved as CSV"),
        (zipped({}), "holds no pattern"),
        (zipped({"a.rle": RLE.replace("3o", "3k")}), "line 2: 'k' is not a cell"),
    ]:
        with pytest.raises(lifecast.LifeError, match=cause):
            lifecast.parse(content)


def test_an_archive_is_read_up_to_its_limits_and_no_further():
    many = dict.fromkeys(map(str, range(MAX_FILES - 1)), "") | {"a.rle": RLE}
    assert lifecast.parse(zipped(many)).population == 5
    with pytest.raises(lifecast.LifeError, match="1,000 files"):
        lifecast.parse(zipped(many | {"b.rle": RLE}))
    half = RLE.encode().ljust(MAX_TEXT_BYTES // 2)
    assert lifecast.parse(zipped({"a": half, "b": half})).population == 5
    for more in (half + b" ", gzip.compress(half + b" ", 1)):
        with pytest.raises(lifecast.LifeError, match="40 MB for all its files"):
            lifecast.parse(zipped({"a": half, "b": more}))


def test_a_file_that_understates_its_size_is_not_unpacked():
    content = zipped({"a": bytes(MAX_TEXT_BYTES)})
    content = content.replace(MAX_TEXT_BYTES.to_bytes(4, "little"), b"\x09\0\0\0")
    tracemalloc.start()
    with pytest.raises(lifecast.LifeError, match="damaged"):
        lifecast.parse(content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < MAX_TEXT_BYTES / 4
