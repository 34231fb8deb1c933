"""Failures that a person can act on. The message is shown as it is, so it names the cause and the remedy."""


class FrictionError(Exception):
    """The command could not be done (exit 1)."""


class UsageError(FrictionError):
    """The command was asked for in a way that makes no sense (exit 2)."""
