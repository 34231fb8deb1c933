"""Events in, ranked themes out. A theme is a subject, and it ranks by distinct conversations."""

from frictionloop.themes.cache import pin, refresh
from frictionloop.themes.listing import headlines, met_by_teammates, older_than, spanning, top

__all__ = ["headlines", "met_by_teammates", "older_than", "pin", "refresh", "spanning", "top"]
