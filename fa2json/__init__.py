"""A filesystem watcher that prints fanotify events as JSON lines."""

__version__ = "0.3.0"
