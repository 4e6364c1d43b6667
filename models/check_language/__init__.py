"""The language of checks on what an agent does. History, audits and the hooks all read it here."""
