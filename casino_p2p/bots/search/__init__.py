"""Looking ahead: guessed hands, play-outs, the two-seat tree and the exact last round."""
