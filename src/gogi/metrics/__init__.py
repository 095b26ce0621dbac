"""Scores: Senseval scoring, purity and significance."""
