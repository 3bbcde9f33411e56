"""Saved games: listing, verifying, replaying and reviewing them."""
