"""The bots' own fast form of the rules: cards as bit masks, and the sensible moves of a hand."""
