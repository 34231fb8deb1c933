"""OpenCode. Only its history is read."""
