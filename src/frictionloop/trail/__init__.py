"""Breadcrumbs, command logs and the wrap. `fl plant` imports this file, so it imports nothing."""
