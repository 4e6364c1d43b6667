"""The local app that `beast ui` serves. Internal."""
