"""The stages joined up, for a recording or for the room."""
