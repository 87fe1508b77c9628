"""The Robot run as a whole: its variables, its listener, its summary and its result files."""
