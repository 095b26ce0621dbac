"""Training, the tagger, and the model folder."""
