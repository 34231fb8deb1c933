"""From themes to approved rules: drafts, the person's decisions on them, and the pull request."""
