"""Shows what triage makes of a message, once it has been read out."""

from saymail.plugins import Action, Card, hook


@hook
def after_action(action: Action) -> Card | None:
    for mail in action.mail() if action.kind == "read" else ():
        kind = {"fyi": "For your information"}.get(mail.category, mail.category.capitalize())
        lines = (
            f"{kind.replace('_', ' ')}, {mail.priority} priority. {mail.reason}",
            f"Due: {mail.deadline:%A %d %B, %H:%M}" if mail.deadline else "",
            f"Topics: {', '.join(mail.topics)}" if mail.topics else "",
            f"Tone: {mail.sentiment}",
            f"Suggested: {mail.suggested_action}",
        )
        return Card("Insights", [line for line in lines if line])
    return None
