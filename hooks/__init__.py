"""What runs inside Claude Code's hooks. Internal.

Standard library only, and little of that: `json`, `re` and `typing` each take longer to import than a
hook's own work. Hooks append to `raw/`, read the snapshot, and create empty marker files. Nothing else.
"""
