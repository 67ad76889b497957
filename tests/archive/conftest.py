import pytest

from tests.extras import require_modules


@pytest.fixture(scope="session")
def pa(pytestconfig):
    require_modules(pytestconfig, "pyarrow")
    import pyarrow
    import pyarrow.parquet

    return pyarrow
