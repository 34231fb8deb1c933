import os

import pytest

# FRICTIONLOOP_ROUNDS=10 makes each seeded test ten times as long. It is read before the environment is cleaned.
ROUNDS = int(os.environ.get("FRICTIONLOOP_ROUNDS", "1"))


@pytest.fixture
def rounds():
    return ROUNDS
