"""The front of the box: its OLED and its button."""
