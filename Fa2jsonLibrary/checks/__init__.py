"""Checks. Each returns a problem as data, or None."""
