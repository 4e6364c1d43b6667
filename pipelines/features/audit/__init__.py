"""The staged audit: scenarios, the throwaway workspace, the client's run, and the record of it."""
