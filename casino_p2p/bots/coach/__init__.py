"""Hints and reviews: which move is best, and why, in words."""
