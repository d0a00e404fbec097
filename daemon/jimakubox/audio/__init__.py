"""Sound on its way in, as mono float32 at 16 kHz."""
