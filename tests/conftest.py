from hypothesis import HealthCheck, settings

from tests.stack import corpus, stack  # noqa: F401

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("seeded")
