"""Cuts recognised text into bunsetsu, or short English phrases, as it arrives."""
