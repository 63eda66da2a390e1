"""The horde rules. A released version is frozen: a change in outcomes is a new folder."""
