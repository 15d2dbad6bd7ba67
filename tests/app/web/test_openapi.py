"""The server against its own description, with requests that schemathesis makes up."""

import re
import unittest
from contextlib import nullcontext, suppress

import pytest
import schemathesis
from hypothesis import given, settings
from hypothesis.errors import Unsatisfiable
from schemathesis.checks import load_all_checks

from app.hosting.access import ID_PATTERN
from tests.support.forking import ForkedServer
from tests.support.thinning import long

load_all_checks()
POSITIVE, NEGATIVE = schemathesis.GenerationMode.POSITIVE, schemathesis.GenerationMode.NEGATIVE
# A request may fit its schema and still be refused, as a rule that does not exist is.
UNSUITABLE = schemathesis.checks.CHECKS.get_by_names(["positive_data_acceptance"])


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    limits = {"JOB_SECONDS": 0.2, "JUMP_SECONDS": 0.2, "SESSION_MEMORY_MB": 16}
    environment = {f"LIFECAST_{name}": value for name, value in limits.items()}
    with ForkedServer(tmp_path_factory.mktemp("described"), **environment) as running:
        running.request("/api/library/none/preview")  # which waits for the library to fill
        yield running


@pytest.mark.parametrize(
    ("mode", "tries", "every"),
    [(POSITIVE, 2, 1), (NEGATIVE, 2, 3), long(POSITIVE, 12, 1), long(NEGATIVE, 12, 1)],
)
def test_every_answer_is_as_described(server, mode, tries, every):
    description = schemathesis.openapi.from_url(f"{server.url}/api/openapi.json")
    for place, operation in enumerate(found.ok() for found in description.get_all_operations()):
        is_commands = operation.path.endswith("commands")
        if place % every and not is_commands:
            continue

        @given(operation.as_strategy(mode))
        @settings(max_examples=15 * tries if is_commands else tries)
        def check(case):
            if re.fullmatch(ID_PATTERN, str(case.path_parameters.get("identifier"))):
                case.path_parameters["identifier"] = server.create(b"bo$2bo$3o!")["id"]
            case.call_and_validate(excluded_checks=UNSUITABLE)

        # Some routes take nothing that could be malformed.
        with suppress(unittest.SkipTest, Unsatisfiable) if mode.is_negative else nullcontext():
            check()


def test_every_route_describes_its_answer_and_every_command_itself(site):
    description = site.request("/api/openapi.json")[1]
    for operation in (one for path in description["paths"].values() for one in path.values()):
        assert operation["summary"]
        for status, response in operation["responses"].items():
            assert status == "204" or response["content"]
    operation = description["paths"]["/api/sessions/{identifier}/commands"]["post"]
    commands = operation["requestBody"]["content"]["application/json"]["schema"]["discriminator"]
    assert {"set", "step", "goto", "play", "undo", "paste"} <= set(commands["mapping"])
    for reference in commands["mapping"].values():
        assert description["components"]["schemas"][reference.split("/")[-1]]["description"]


def test_types_that_share_a_name_are_told_apart(site):
    schemas = site.request("/api/openapi.json")[1]["components"]["schemas"].values()
    steps = [set(one["properties"]) for one in schemas if one.get("title") == "Step"]
    assert sorted("hints" in fields for fields in steps) == [False, True]
