"""The conformance kit: vectors, live cases, and the cheating seats, which live nowhere else."""
