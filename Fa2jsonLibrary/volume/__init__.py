"""The filesystem under watch, its virtual paths, and the operations on it."""
