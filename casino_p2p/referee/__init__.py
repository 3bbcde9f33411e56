"""Who owes which entry, the verdict on each, and the keyholder that writes a seat's own.

No I/O and no clock: playing, resuming, watching and verifying all feed the same machine.
"""
