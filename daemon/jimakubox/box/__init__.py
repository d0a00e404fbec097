"""The appliance around the room: its devices, its health, its set-up and its checks."""
