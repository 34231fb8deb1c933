"""Rules that hold: their checks, backtests on history, and measures of effect."""
