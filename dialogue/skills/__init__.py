"""One module for each kind of request. A skill reads, and returns a plan; it changes nothing.

Every module here is loaded, so a new skill is a file with `@skill(...)` and its phrasings.
"""

from collections.abc import Callable

from dialogue.loading import load_modules_of
from dialogue.plan import Context, Plan
from dialogue.privacy import made_discreet
from dialogue.request import Request

Skill = Callable[[Context, Request], Plan]

_skills: dict[str, Skill] = {}


def skill(*intents: str) -> Callable[[Skill], Skill]:
    def register(function: Skill) -> Skill:
        _skills.update(dict.fromkeys(intents, function))
        return function

    return register


def skill_for(intent: str) -> Skill:
    load_modules_of(__name__)
    return _skills.get("plugin" if intent.startswith("plugin.") else intent, _skills["other"])


def handed_to(intent: str, context: Context, request: Request) -> Plan:
    """The plan of the skill that a control word stands for."""
    return made_discreet(context, intent, skill_for(intent)(context, request))
