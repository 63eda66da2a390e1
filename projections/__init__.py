"""What people read: sheets, timers, fights and posts, all folded from the log."""
