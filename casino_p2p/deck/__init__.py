"""Mental poker for any card game: the group, masked cards and two proofs.

The letters are those of SPEC.md. Capitals are points and small letters scalars.
"""
