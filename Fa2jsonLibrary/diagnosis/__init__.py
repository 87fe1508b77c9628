"""From a verdict to its cause: replay the history, shrink it, and name what is left."""
