"""Reading new transcript bytes into the store. Live capture and backfill are both this."""

from frictionloop.scan.run import Progress, ScanReport, scan

__all__ = ["Progress", "ScanReport", "scan"]
