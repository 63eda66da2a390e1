"""Which group each event is about."""

from projections.models.event_groups import groups_of_events

__all__ = ["groups_of_events"]
