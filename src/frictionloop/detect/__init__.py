"""Conversations in, events out."""
