"""Text: patterns, redaction, clipping and the fitted scorers of wording."""
