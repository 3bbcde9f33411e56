"""The three interfaces: events in, commands out. Each is imported only when it is chosen."""
