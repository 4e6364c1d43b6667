"""How well a deed fits an action, from least to most."""

NONE = 0
RELATED = 1  # The same sort of thing, so the rule came up.
DOUBTFUL = 2  # It may be the thing, or as good as it.
EXACT = 3
