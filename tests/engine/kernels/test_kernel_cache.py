import logging
import runpy
from concurrent.futures import ThreadPoolExecutor

import pytest
from numba import int64

from engine.kernels import cache, loading, sources
from engine.kernels.compiler import kernel

DAMAGE = {
    "empty": lambda data: b"",
    "truncated": lambda data: data[: len(data) // 2],
    "garbage": lambda data: bytes(reversed(data)),
    "a hole in the code": lambda data: data[:500] + bytes(200) + data[700:],
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_FOLDER", tmp_path / "cache")
    monkeypatch.setattr(cache.KernelCache, "_has_warned", False)
    monkeypatch.setattr(loading, "_ready", loading._ready)
    return tmp_path / "cache"


def is_compiled_afresh(factor=2):
    @kernel(int64(int64))
    def multiply(number):
        return factor * number

    assert multiply(21) == 21 * factor
    return not multiply.stats.cache_hits


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_kernel_is_compiled_again_once(folder, damage):
    assert is_compiled_afresh()
    [file] = folder.glob("kernels/*")
    file.write_bytes(DAMAGE[damage](file.read_bytes()))
    assert [is_compiled_afresh(), is_compiled_afresh()] == [True, False]


def test_an_unwritable_cache_says_once_what_to_set(folder, caplog):
    folder.write_text("a file, since root may write to any folder")
    assert [is_compiled_afresh(), is_compiled_afresh()] == [True, True]
    [warning] = [record for record in caplog.records if record.levelno == logging.WARNING]
    assert "LIFECAST_CACHE" in warning.message
    assert str(folder) in warning.message


def test_threads_compile_and_load_kernels_side_by_side():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(is_compiled_afresh, range(4))) == [True] * 4
        assert list(pool.map(is_compiled_afresh, range(4))) == [False] * 4


@pytest.mark.parametrize(
    "line", ["from engine.callee import helper", "from engine import (\n    callee,\n)"]
)
def test_an_edit_to_an_imported_module_changes_the_fingerprint(tmp_path, line):
    def fingerprint(callee):
        for name, text in {"caller": line, "callee": callee}.items():
            (tmp_path / f"engine/{name}.py").write_text(text)
        fresh = runpy.run_path(sources.__file__)["fingerprint"]
        fresh.__wrapped__.__globals__["_ROOT"] = tmp_path
        return fresh("engine.caller")

    (tmp_path / "engine").mkdir()
    assert fingerprint("helper = 1") == fingerprint("helper = 1") != fingerprint("helper = 2")
