"""The lexicographer's tools: clustering, discovery, review and the report."""
