"""What the box knows of a course: its materials, its terms and its corrections."""
