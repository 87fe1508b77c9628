"""The program under test: its command, its processes, its output and the marker barrier."""
