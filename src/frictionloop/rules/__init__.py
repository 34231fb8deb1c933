"""Rules: their files, their lines in instruction documents, and which of them are in force."""

UNFINISHED_EDIT = "unfinished-edit"  # a file in the data folder, which every command looks for
