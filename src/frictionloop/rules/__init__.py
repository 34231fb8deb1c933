"""Rules: their files, their lines in instruction documents, and which of them are in force."""
