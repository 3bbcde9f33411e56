"""Handles everything on disk: journals, records, local facts, caches and the config file."""
