"""Drills that break real servers under load, and then check that nothing acknowledged was lost."""
