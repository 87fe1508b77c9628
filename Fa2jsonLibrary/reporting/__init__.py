"""From a verdict to its cause, and from both to text."""
