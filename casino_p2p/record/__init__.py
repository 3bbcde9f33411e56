"""Canonical encoding, and the signed things made of it: entries, notes and setups."""
