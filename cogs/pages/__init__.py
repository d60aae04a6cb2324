"""What every export shares: rendering pages, and making and sending files."""
