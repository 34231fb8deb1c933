"""Builds the detector's weights from labelled turns. See docs/detector.md."""
