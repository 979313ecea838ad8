import pytest

import pbntools
from pbntools.models.training_data import boards


@pytest.fixture(scope="session")
def played(fixtures):
    """An invented match, as the model learns from it."""
    return boards(pbntools.read(fixtures / "teams.pbn"))[0]
