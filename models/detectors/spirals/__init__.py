"""An agent's health over its latest calls, and the alert when it goes in circles."""
