"""One function for each command, which the command line and the Python interface both call."""
