import pytest


def thinned(cases, every):
    """One in `every` of a test's cases, and the others for `make test-long`."""
    return [
        pytest.param(case, marks=[pytest.mark.long] if place % every else [])
        for place, case in enumerate(cases)
    ]


def long(*arguments):
    """A case for `make test-long`."""
    return pytest.param(*arguments, marks=pytest.mark.long)
