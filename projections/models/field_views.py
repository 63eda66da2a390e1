"""A campaign's own fields and their values, as the API shows them."""

from collections.abc import Mapping

from tracker.rules.codec import Json
from tracker.rules.own_fields import FieldValue, OwnField
from tracker.rules.state import CampaignState


def show_field(field: OwnField) -> Json:
    return dict(vars(field))


def show_values(values: Mapping[str, FieldValue]) -> Json:
    """They say nothing of their fields, so a stored sheet stays right when a field is changed."""
    return {key: {name: one for name, one in vars(values[key]).items() if one is not None} for key in sorted(values)}


def show_own(campaign: CampaignState) -> Json:
    """What a campaign's reply has of them. A campaign that uses none has nothing."""
    shown = {
        "fields": [show_field(one) for one in campaign.fields],
        "open_submissions": [one.id for one in campaign.submissions],
        "seals": [one.n for one in campaign.seals],
    }
    return {name: value for name, value in shown.items() if value}
