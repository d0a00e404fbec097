"""Existing tools that the room can feed. Each is off until it is configured."""
