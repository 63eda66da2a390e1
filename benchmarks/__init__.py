"""Measurements and fault drills that anyone can run again."""
