"""Sentences, tokens and targets."""
