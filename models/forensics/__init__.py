"""Models of how a session went: modes, Markov chains, effort envelopes, health and what-ifs."""
