"""What was really done and checked on a branch, from its sessions and what git says of it."""
