"""One process at one table: a lobby, then one referee with the seats that are played here."""
