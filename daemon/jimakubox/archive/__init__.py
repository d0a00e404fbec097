"""Past lectures: search, sound, export and backup."""
