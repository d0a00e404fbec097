"""The lecture's text as a state machine with no I/O, and the rules for showing it."""
