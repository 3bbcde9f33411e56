"""Short scripted games that try each rule of play from both sides.

A scene's first line is its rules, then the table and each hand in order of play. A line that is
just a move is played. `RULE allows MOVE` and `RULE refuses MOVE` are cases, after which the same
seat is still to move. A build is named by any of its cards; `=5C` is written as it stands.
"""

SCENES = {
    "sums": """
        classic | 5C 4D 9C KD | 9H 5H KS 4S | 9S 8D QH 2C
        play.form refuses raise 9 4S 5C
        play.form refuses Trail 9H
        play.form refuses take 9 9H 9C
        play.form refuses pass 9H 9C 9C
        pile.twice refuses take 9H 9C 9C
        pile.twice refuses build 9 4S 9S 9S
        pile.order refuses take 9H 5C 4D
        pile.order refuses take 9H KS 9C
        pile.unknown refuses take 9H 9S
        pile.unknown refuses take 9H 9H
        pile.unknown refuses trail 9H 2C
        trail.piles refuses trail 9H 9C
        trail.piles allows trail 9H
        take.empty refuses take 9H
        take.empty refuses take KS
        take.pair allows take KS KD
        take.pair refuses take KS 9C 4D
        take.pair refuses take KS KD 5C
        take.groups allows take 9H 9C
        take.groups allows take 9H 5C 4D
        take.groups allows take 9H 5C 4D 9C
        take.groups refuses take 9H 5C
        take.groups refuses take 9H 9C 5C
        take.groups refuses take 5H 5C KD
        take.groups refuses take 4S 5C
        build.empty refuses build 9 9H
        build.empty refuses build 13 KS
        build.face refuses build 9 5H 4D KD
        build.face refuses build 9 KS 9C
        build.value refuses build 0 4S 5C
        build.value refuses build 13 4S 9C
        build.value refuses build 18446744073709551615 4S 5C
        build.groups refuses build 9 4S 4D
        build.multiple refuses build 9 4S 5C 9C
        build.multiple refuses build 5 5H 5C
        build.hold refuses build 8 4S 4D
        build.hold refuses build 10 5H 5C
        build.hold allows build 9 5H 4D
        build 9 4S 5C
        pile.unknown refuses take 9S =5C
        take.pair refuses take QH 4S
        take.build allows take 9S 4S
        take.build allows take 9S 4S 9C
        take.build refuses take 8D 4S
        build.value refuses build 11 2C 4S
        raise.sum refuses build 8 2C 4S
        build.multiple refuses build 9 9S 4S
        trail 2C
        trail.owner allows trail KS
        build.multiple refuses build 9 5H 4D 4S
        build.hold refuses trail 9H
        build.hold refuses take 9H 9C
        build.hold allows take 9H 4S
        take KS KD
        pile.unknown refuses take QH KD
        trail QH
        trail 5H
        trail 8D
        build.hold refuses take 9H 5H 4D
        take.groups allows take 9H 4S 5H 4D 9C
    """,
    "raises": """
        classic | 2D 4C 3H 7C | 6S 8H AS 9H | AD 9S 2H 10S
        build 8 6S 2D
        raise.sum allows build 9 AD 2D
        raise.sum allows build 10 2H 2D
        raise.sum refuses build 10 AD 2D
        take.build refuses take 9S 2D
        build.multiple refuses build 10 2H 2D 3H 7C
        trail 10S
        raise.own refuses build 9 AS 2D
        raise.own refuses build 10 AS 2D
        build.hold allows build 8 AS 7C
        build 8 AS 7C
        raise.one refuses build 9 AD 2D AS
        build 9 AD 2D
        play.effect allows take 9H AD
        pile.unknown refuses take 9H =2D
        build.hold refuses trail 8H
        take 8H AS
        build.hold refuses trail 9S
        trail 2H
        play.effect allows trail 9H
    """,
    "multiples": """
        standard | 4C 5D 3C 2D | AH 5S 5H KS | 3S 8H 10H 8S
        build.multiple allows build 5 5S 5D
        build.multiple allows build 5 AH 4C 5D 3C 2D
        build.groups refuses build 5 AH 4C 3C
        build.groups refuses build 5 AH 3C 2D
        build 5 AH 4C
        trail.owner allows trail 8H
        raise.sum allows build 8 3S AH 5D 3C
        raise.sum refuses build 10 3S AH 2D
        build.groups refuses build 8 3S AH 5D
        trail 10H
        trail.owner refuses trail KS
        trail.piles refuses trail KS 10H
        build.multiple allows build 5 5S AH
        build 5 5S AH
        raise.multiple refuses build 8 3S AH
        raise.multiple refuses build 10 3S AH
        build 8 3S 5D
        take 5H AH 3C 2D
        build.multiple allows build 8 8H 3S
        trail.owner refuses trail 8H
    """,
    "own": """
        standard | 2D 3C 4H 6C | 5S 7H AS 8H | KS KH QS QH
        build 7 5S 2D
        trail KS
        raise.own allows build 8 AS 2D
        build.multiple allows build 7 AS 6C 2D 3C 4H
        build 7 AS 6C
        trail KH
        take.build allows take 7H 2D AS 3C 4H
        build.hold refuses take 7H 2D
        raise.one refuses build 8 8H 2D AS
    """,
    "two-values": """
        standard | 2D 3C KD 9C | 5S 7H 6S 9H | KS KH QS JH
        build 7 5S 2D
        trail KS
        build.hold allows build 9 6S 3C
        build 9 6S 3C
        trail KH
        build.hold allows take 7H 2D
        build.hold refuses build 9 9H 9C
        take.build refuses take 9H 2D 3C
    """,
    "one-face": """
        classic | QS QD 7C 5D | QH JS 2H 7S | KS KH 3S 4H
        take.faces refuses take QH QS QD
        take.faces allows take QH QD
        take.pair refuses take QH 7C 5D
        take.pair refuses take JS QS
        build.value refuses build 12 7S 5D
    """,
    "all-faces": """
        classic faces=all | QS QD QC 5D | QH JS 2H 7S | KS KH 3S 4H
        take.faces allows take QH QS QD
        take.faces allows take QH QS QD QC
        take.pair refuses take QH QS QD 5D
    """,
    "grouping": """
        classic | 5S 4S 3S 2S | 3H 10S 6H 7H | 3D 6D 7D 8D
        trail 3H
        trail 3D
        take.groups allows take 10S 5S 4S 3S 2S 3H 3D
        take.groups refuses take 7H 5S 3S 3H 3D
        trail 6H
        trail 6D
        take.groups refuses take 10S 6H 6D 5S 3S
        take.groups allows take 10S 6H 4S 5S 3S 2S
    """,
    "royal": """
        royal | QS 7C 5D AC | QH AH AS KS | 2S 3S 4S 6S
        take.groups allows take QH 7C 5D
        take.groups allows take QH QS 7C 5D
        take.groups allows take KS QS AC
        take.groups allows take AH AC
        take.groups refuses take AH QS AC
        take.groups refuses take KS AC
        build.face allows build 13 AH QS
        build.value allows build 14 AH QS AC
        build.value refuses build 15 KS AC
        build.groups allows build 14 AH AC
        build.groups allows build 1 AH AC
        build.groups refuses build 14 AH QS
        build.hold refuses build 13 KS QS AC
    """,
    "fourteen": """
        royal | 5D AC 8S 6H | 9S AH AS 4D | KS KH QS JH
        build 14 9S 5D
        trail KS
        build.aces refuses build 1 AH AC
        take.ace allows take AH 5D AC 8S 6H
        take.groups allows take AH KS AC
        build.groups allows build 14 AH 5D
        take.build refuses take 4D 5D
    """,
    "one": """
        royal | AD 9S 5D 8C | AS AH 6H 2H | 5H AC KS KH
        build 1 AS AD
        take.ace allows take AC AS
        take.ace refuses take AC AS 9S 5D
        build 14 5H 9S
        take.ace refuses take AH AS 5H
        build.aces refuses build 14 6H 8C
        raise.multiple refuses build 3 2H AS
        build.hold refuses take AH 5H
    """,
    "four-aces": """
        royal | AD AC 9S 5D | AS AH 6H 2H | 5H 4H KS KH
        build 1 AS AD
        trail KS
        take.ace allows take AH AS AC
        take.ace refuses take AH AS AC KS
    """,
    "partners": """
        classic teams=on | 2D 3C KD QD | 6S 8H 5S JS | KS KH JH JD | AS 9H 8S 4H | 10S 10H 10D QS
        build.hold refuses build 9 6S 3C
        build 8 6S 2D
        trail KS
        raise.own allows build 9 AS 2D
        build.hold allows trail 8S
        take.build allows take 8S 2D
    """,
    "drawing": """
        classic draw=on | 2D 3C KD QD | 6S 5S JS 7H | KS KH JH JD | 8H
        build.hold refuses build 8 6S 2D
        build 7 5S 2D
        trail KS
        deal.draw allows trail 8H
    """,
    "bundles": """
        bundles | 7S 7H KD 2C | 7D KS 3H 4H | 7C KH 5H 2H | KC 2S 9H 9S
        bundles.build refuses build 5 3H 2C
        bundles.build refuses build 7 7D
        trail.piles refuses trail 7D 7S
        bundles.all allows trail 7D
        take.empty refuses take 7D
        bundles.match refuses take 7D 7S 7H KD
        bundles.all refuses take 7D 7S
        bundles.all allows take 7D 7S 7H
        take KS KD
        bundles.match allows take KH KS
        bundles.match refuses take 5H KS
        pile.unknown refuses take KH KD
        trail KH
        bundles.all refuses take KC KH
        bundles.all refuses take KC KS
        bundles.all allows take KC KS KH
        trail 9H
        take 7D 7S 7H
        pile.unknown refuses take 7C KS
        trail 5H
        take 2S 2C
        trail 3H
        take 2H 2S
        pile.unknown refuses take 9S 2S
        take 9S 9H
        trail 4H
        bundles.own refuses take 7C 7D 2H
    """,
    "own-bundle": """
        bundles | 7S 3D 4D KD | 7D 7C 5S 6S | 7H 2H 9H 9S
        bundles.match refuses take 7D 3D 4D
        take 7D 7S
        trail 7H
        bundles.own refuses take 7C 7D 7H
        bundles.own allows take 7C 7H
    """,
}
