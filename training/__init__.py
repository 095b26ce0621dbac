"""Rebuilds the ready models. This is the only code that needs torch."""
