"""The interfaces that read and write lines: plain sentences, and JSON."""
