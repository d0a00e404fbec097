"""What the box keeps, in one SQLite file."""
