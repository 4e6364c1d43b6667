"""Other agents' calls and results in our terms, for their readers and their hooks alike."""
