"""Frames, secure links, the mesh and discovery. Carries entries, and knows no cards."""
