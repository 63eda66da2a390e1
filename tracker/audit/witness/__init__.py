"""An honest witness, without its I/O: what to store, and then what to send. A process or a browser tab runs it."""

from tracker.audit.witness.looking import look, seen
from tracker.audit.witness.terms import Alarm, Behind, Identity, Request, Turn, Unusable, World

__all__ = ["Alarm", "Behind", "Identity", "Request", "Turn", "Unusable", "World", "look", "seen"]
