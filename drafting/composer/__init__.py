"""The built-in composer. It keeps the user's words and shifts the point of view.

"Tell her Thursday works and ask if she can bring it" gives "Thursday works. Can you bring it?"
"""

from drafting.composer.body import worded
from drafting.composer.clauses import Act, Clause, Meant
from drafting.composer.matter import Matter, matter_of
from drafting.composer.reading import Composer
from drafting.composer.subjects import subject_for
from drafting.composer.wordings import Setting, suggested

__all__ = [
    "Act", "Clause", "Composer", "Matter", "Meant", "Setting", "matter_of", "subject_for",
    "suggested", "worded",
]  # fmt: skip
