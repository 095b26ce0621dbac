"""Learning algorithms. They see matrices, and know nothing of language."""
