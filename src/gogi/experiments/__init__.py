"""Evaluation tables and the papers' experiments."""
