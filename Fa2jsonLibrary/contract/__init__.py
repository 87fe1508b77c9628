"""What any watcher must do, as data: masks, events, lines, and each way to break the contract."""
