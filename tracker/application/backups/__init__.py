"""The backups that a server takes by itself."""
