"""Property tests are seeded and quick, unless pytest is given `--hypothesis-profile=long`."""

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from tests.cli.fixture import hspeak

__all__ = ["hspeak"]

_UNTIMED = settings(deadline=None, suppress_health_check=[HealthCheck.too_slow], database=None)

settings.register_profile("quick", _UNTIMED, max_examples=100, derandomize=True)
settings.register_profile("long", _UNTIMED, max_examples=3000, derandomize=False, print_blob=True)
settings.load_profile("quick")
# Hypothesis also draws the constants of whichever of our modules have been imported so far, which
# makes a seeded test depend on the tests that ran before it. There is no setting for that.
providers.is_local_module_file = lambda path: False


@pytest.fixture(autouse=True, scope="session")
def cache_of_our_own(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HSPEAK_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
