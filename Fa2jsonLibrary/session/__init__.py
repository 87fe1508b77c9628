"""One volume, one watcher, and the steps, batches and verdicts of the cases that use them."""
