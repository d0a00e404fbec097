"""The box's devices. Nothing here knows of captions."""
