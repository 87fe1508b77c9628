"""Verdicts and causes as text: messages, tables for the log, and reproducers."""
