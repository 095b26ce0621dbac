"""Passes over a corpus: sharding, example expansion and sampling."""
