"""The loop while people work: the hook, its snapshot and spool, and the worker behind it."""
