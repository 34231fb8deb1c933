import pytest

from frictionloop.scan import scan
from frictionloop.store import events
from tests.support import Transcript


@pytest.fixture
def talk():
    return Transcript("/srv/shop").person("Add a coupon field to the checkout")


@pytest.fixture
def found(store):
    """Scans, and gives the events oldest first."""

    def scanned():
        scan(store)
        return events.select(store)[::-1]

    return scanned
