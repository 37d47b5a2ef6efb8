import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ["MPLBACKEND"] = "Agg"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference():
    """The folder of outside data files, which are not ours to ship."""
    beside = Path(__file__).parents[2] / "shared" / "reference"
    folder = Path(os.environ.get("DECKKIT_REFERENCE", beside))
    if not folder.is_dir():
        pytest.skip("the outside data files are absent; set DECKKIT_REFERENCE to their folder")
    return folder
