"""What the kernel reports for a history, worked out without running it."""
