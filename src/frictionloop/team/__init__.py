"""Counts pooled through the project's own git remote, so that a mistake which five people each meet once is seen."""
