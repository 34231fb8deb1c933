"""Reading new transcript bytes into the store. Live capture and backfill are both this."""

from frictionloop.scan.run import Progress, ScanReport, ingest, scan

__all__ = ["Progress", "ScanReport", "ingest", "scan"]
