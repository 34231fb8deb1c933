import pytest

from tests.team.support import Member, bare_remote


@pytest.fixture
def bare(home):
    return bare_remote(home)


@pytest.fixture
def join(bare, monkeypatch):
    return lambda name: Member(bare, name, monkeypatch)
