"""The two neural networks that rate two-seat positions, and what they are told."""
