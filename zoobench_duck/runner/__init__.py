"""Finds, renders and runs SQL files and their checks. It knows nothing of campaigns or votes."""
