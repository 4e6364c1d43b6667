"""Finding transcripts and turning their lines into archive entries."""
