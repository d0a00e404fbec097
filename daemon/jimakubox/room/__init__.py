"""The running daemon: the room, and the wiring of everything that attaches to it."""
