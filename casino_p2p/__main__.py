from casino_p2p.cli import main

main()
