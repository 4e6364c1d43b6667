"""The receipt: finds a branch in git and in the ledger, and runs its checks."""
