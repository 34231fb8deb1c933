- id: fl-lint
  name: fl lint
  description: Find stale paths and scripts, clashing rules and unread files in the agents' instructions.
  entry: fl lint
  language: python
  pass_filenames: false
  # Deleting or renaming any file can make an instruction stale.
  always_run: true
- id: fl-check
  name: fl check
  description: Hold the staged changes to the project's path and content rules.
  entry: fl check --staged
  language: python
  pass_filenames: false
  always_run: true
