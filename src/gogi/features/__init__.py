"""What a classifier sees of a target."""
