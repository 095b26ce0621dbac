"""Rebuilds the ready English models. Run `python -m training.english` in the repository root."""
