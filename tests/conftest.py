"""Property tests are seeded and quick, unless pytest is given `--hypothesis-profile=long`."""

from hypothesis import HealthCheck, settings

_UNTIMED = settings(deadline=None, suppress_health_check=[HealthCheck.too_slow], database=None)

settings.register_profile("quick", _UNTIMED, max_examples=100, derandomize=True)
settings.register_profile("long", _UNTIMED, max_examples=3000, derandomize=False, print_blob=True)
settings.load_profile("quick")
