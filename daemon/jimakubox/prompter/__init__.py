"""Captions on the HDMI display, drawn straight to the framebuffer by a child process."""
