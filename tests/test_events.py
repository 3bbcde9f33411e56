from casino_p2p.events import name_and_figure, printable


def test_a_numbered_name_is_kept_apart_from_its_score():
    assert name_and_figure("Ann", 6) == "Ann 6"
    assert name_and_figure("Ann 2", 6) == "Ann 2: 6"


def test_nothing_that_steers_a_terminal_is_printable():
    assert printable("Zoë\x1b[2J\x9b\u202e\n\u2028[b]") == "Zoë?[2J????[b]"
