"""The three faces: events in, commands out. Each is imported only when it is chosen."""
