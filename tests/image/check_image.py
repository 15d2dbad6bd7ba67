"""`make test-image`: build the Dockerfile with buildah and drive the page against the result.

It needs root, buildah and debootstrap, but no Docker engine and no image registry.
"""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from engine.circuits.machines import wonders
from tests.support.page import Person
from tests.support.programs import program, system_chromium
from tests.support.reference import GLIDER, run
from tests.support.server import ROOT, Server

USER = 10001


@pytest.fixture(scope="module")
def buildah(tmp_path_factory):
    folder = tmp_path_factory.mktemp("image")
    base, tool = (
        folder / "base",
        [program("buildah"), "--storage-driver=vfs", f"--root={folder}/store"],
    )

    def call(*arguments):
        environment = os.environ | {"BUILDAH_ISOLATION": "chroot"}
        return subprocess.check_output([*tool, *arguments], env=environment, text=True).strip()

    packages = "--include=python3,python3-venv,ca-certificates"
    subprocess.run(
        [program("debootstrap"), "--variant=minbase", packages, "bookworm", base], check=True
    )
    # The build trusts whatever this machine trusts, so that it works behind a package proxy.
    bundle = "/etc/ssl/certs/ca-certificates.crt"
    shutil.copy(bundle, f"{base}{bundle}")
    (base / "etc/pip.conf").write_text(f"[global]\ncert = {bundle}\n")
    container = call("from", "scratch")
    call("add", container, base, "/")
    call("commit", container, "base")
    call(
        "build",
        "--pull-never",
        "--format=docker",
        "--build-arg=BASE=localhost/base",
        "--tag=lifecast",
        ROOT,
    )
    yield call
    shutil.rmtree(folder)


def test_the_image_serves_the_page_from_a_read_only_root(buildah, tmp_path):
    image = json.loads(buildah("inspect", "--type=image", "lifecast"))["Docker"]["config"]
    root = Path(buildah("mount", buildah("from", "--pull-never", "lifecast")))
    assert image["User"] == f"{USER}:{USER}"
    assert (root / "usr/share/golly/copyright").is_file()
    assert not list((root / "usr/share/golly/Patterns").rglob("*.lua"))
    assert (root / "usr/share/golly/Patterns/Loops/Langtons-Loops.rle").is_file()
    for wonder in (wonders.PROPAGATOR, wonders.GALAXY):
        assert (root / "usr/share/golly/Patterns" / wonder.file).is_file()
    assert (root / "usr/share/golly/Rules/Langtons-Loops.rule").is_file()
    (volume := tmp_path / "volume").mkdir()
    os.chown(volume, USER, USER)

    def container(*command):
        """What `docker run --read-only` sets up, in a mount namespace of its own."""
        mounts = [
            f"mount --bind {root} {root}",
            f"mount -o remount,bind,ro {root}",
            f"mount --bind {volume} {root}/data",
            f"mount --rbind /dev {root}/dev",
            f"mount -t proc proc {root}/proc",
            f'exec {program("chroot")} --userspec={image["User"]} {root} /usr/bin/env "$@"',
        ]
        settings = [setting for setting in image["Env"] if not setting.startswith("PORT=")]
        return ["unshare", "--mount", "sh", "-ec", "; ".join(mounts), "sh", *settings, *command]

    assert subprocess.run(container("touch", "/tmp/probe"), check=False).returncode != 0
    # The image listens on every address; the test keeps it to loopback.
    serve = container("LIFECAST_HOST=127.0.0.1", *image["Cmd"])
    with Server(tmp_path, serve) as server, sync_playwright() as playwright:
        subprocess.run(
            container(f"PORT={server.port}", *image["Healthcheck"]["Test"][1:]), check=True
        )
        session = server.create()
        person = Person(
            playwright.chromium.launch(executable_path=system_chromium()), session["url"]
        )
        for cell in GLIDER:
            person.click(cell)
        person.expect_counter("population", 5)
        assert server.stop() == 0
        started = time.monotonic()
        server.start()
        print(f"Ready {time.monotonic() - started:.1f} s after a restart")
        person.press("Step")
        person.expect_lit(run(GLIDER, 1))
        assert (
            server.command(session, "load", library="golly/Life/Methuselahs/acorn.lif")[
                "population"
            ]
            == 7
        )

    # The same volume on an older CPU: numba's own settings stand in for one.
    older = ["NUMBA_CPU_NAME=x86-64-v2", "NUMBA_CPU_FEATURES="]
    acorn = [
        "lifecast",
        "run",
        "/usr/share/golly/Patterns/Life/Methuselahs/acorn.lif",
        "-g",
        "5206",
    ]
    assert (
        json.loads(subprocess.check_output(container(*older, *acorn, "--json")))["population"]
        == 633
    )
