"""What the judge is asked, what it may answer, and which turns it is asked about."""
