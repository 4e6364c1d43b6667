"""Installing and controlling the live loop."""
