"""Asks before a bulk action, and again before writing to a new address or to many people."""

from saymail.plugins import Action, Ask, hook

_MANY_PEOPLE = 5
_NAMES_SAID = 2


@hook
def before_action(action: Action) -> Ask | None:
    if action.agreed:
        return None
    if action.kind != "send":
        return Ask(f"Shall I {action.description}?") if action.count > 1 else None
    doubts = []
    if len(action.recipients) >= _MANY_PEOPLE:
        doubts.append(f"This goes to {len(action.recipients)} people.")
    if new := [one.address for one in action.recipients if one.first_time]:
        who = " or ".join(new) if len(new) <= _NAMES_SAID else f"{len(new)} of the addresses"
        doubts.append(f"You've never written to {who} before.")
    return Ask(" ".join(doubts)) if doubts else None
