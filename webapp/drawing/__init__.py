"""Numbers, formulas and charts, as they appear on screen."""
