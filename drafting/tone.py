"""Changes how a letter sounds, with no model. Each rule keeps the meaning."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from drafting.habits import greeted_name, greets, signs_off
from drafting.rewording import reworded
from mail.sending.drafts import Letter
from saymail.language.spoken import sentences
from saymail.language.words import verb_forms

_Rules = tuple[tuple[str, str], ...]

_OPENS = r"(?:^|(?<=[.?!] ))"
_ENDS = r"(?=[,.!?]|$)"
_NO_QUESTION = r"(?! (?:I|you|he|she|it|we|they|there|that|this)\b[^.!]*\?)"
_SUBJECT = r"(I|you|he|she|it|we|they|that|there)"
_ORDER = (
    r"(send|bring|call|ring|check|confirm|sign|pay|give|tell|fix|return|reply|forward|book|cancel)"
    r"(?= (?:me|us|it|them|the|this|that|your|my|our|an?)\b)"
)
_FORMAL: _Rules = (
    (rf"can't{_NO_QUESTION}", "cannot"),
    (rf"won't{_NO_QUESTION}", "will not"),
    (rf"(do|does|did|is|are|was|were|has|have|had|would|could|should)n't{_NO_QUESTION}", r"\1 not"),
    (r"I'm", "I am"),
    (r"(you|we|they)'re", r"\1 are"),
    (r"(I|you|we|they)'ve", r"\1 have"),
    (rf"{_SUBJECT}'ll", r"\1 will"),
    (r"gonna", "going to"),
    (r"wanna", "want to"),
    (r"(have|has) gotta", r"\1 to"),
    (r"kinda", "somewhat"),
    (r"yeah|yep|yup", "yes"),
    (rf"{_OPENS}nope", "no"),
    (r"thanks a lot|thanks so much|thanks a bunch", "thank you very much"),
    (rf"{_OPENS}(?:thanks|cheers)(?= for\b| again\b|[,.!]|$)", "thank you"),
    (rf"{_OPENS}sorry(?= for\b| about\b| to\b)", "I am sorry"),
    (rf"{_OPENS}no (?:problem|worries){_ENDS}", "that is no trouble"),
    (rf"{_OPENS}(?:sure thing|sure){_ENDS}", "certainly"),
    (rf"{_OPENS}sounds (good|great|fine)", r"that sounds \1"),
    (
        rf"{_OPENS}can you(?= (?:send|bring|call|check|confirm|let|review|sign|share|give)\b)",
        "could you",
    ),
    (rf"{_OPENS}let me know", "please let me know"),
    (r"asap", "as soon as possible"),
    (r"fyi", "for your information"),
    (r"pls|plz", "please"),
    (r"info(?![@.]\w)", "information"),
    (r"you guys", "you"),
    (r"awesome", "excellent"),
    (rf"{_OPENS}(?:sorry|I am sorry), (?=(?:I|we)\b)", "I am afraid "),
    (rf"{_OPENS}hope(?= (?:you|all|that|it|this|the)\b)", "I hope"),
    (rf"{_OPENS}looking forward to", "I look forward to"),
    (rf"{_OPENS}see you(?= (?:on|at|then|there|soon|next|tomorrow|\w+day)\b)", "I will see you"),
    (rf"{_OPENS}(?:hey|oh|well|look|so),? (?=(?:I|we|the|it|can|could)\b)", ""),
    (rf"{_OPENS}(?:ok|okay)(?=[,.])", "very well"),
    (rf"{_OPENS}{_ORDER}", r"please \1"),
    (r"(?:is|are) no good(?= for|[,.])", "will not work"),
    (r"(I am|we are) running late", r"\1 delayed"),
    (r"cannot make it(?= on\b| to\b| tomorrow|[,.])", "cannot attend"),
    (r"give (me|us) a (?:ring|buzz|bell)", r"call \1"),
    (r"(?:loads|tons|heaps) of", "a lot of"),
    (r"(?:super|pretty) (?=busy|good|late|sure|happy|important|urgent)", "quite "),
    (r"a bit(?= (?:late|early|later|earlier|more|longer|behind)\b)", "a little"),
)
_CONTRACTED: _Rules = (
    (r"cannot", "can't"),
    (r"will not", "won't"),
    (r"(do|does|did|is|are|was|were|has|have|would|could|should) not(?! only\b)", r"\1n't"),
    (r"I am(?= \w)", "I'm"),
    (rf"{_OPENS}(you|we|they) are(?= \w)", r"\1're"),
    (rf"{_OPENS}(it|that|there) is(?= \w)", r"\1's"),
    (r"(I|we) will(?= \w)", r"\1'll"),
    (r"(I|we) would(?= (?:like|love|be|prefer|rather)\b)", r"\1'd"),
)
_FRIENDLY: _Rules = (
    *_CONTRACTED,
    (rf"{_OPENS}thank you very much", "thanks so much"),
    (rf"{_OPENS}thank you", "thanks"),
    (r"I apologi[sz]e", "I'm sorry"),
    (r"please do(?: not|n't) hesitate to", "feel free to"),
    (r"at your earliest convenience", "as soon as you can"),
    (rf"{_OPENS}{_ORDER}", r"please \1"),
    (rf"{_OPENS}can you(?= (?:send|bring|call|check|confirm|let|sign|pay|give)\b)", "could you"),
    (r"I regret (?:to say )?that", "I'm sorry that"),
    (r"(I|we)(?:'m|'re) unable to", r"\1 can't"),
    (rf"{_OPENS}please be advised that", "just so you know,"),
    (r"prior to", "before"),
    (r"with regard to", "about"),
)
_BRIEF: _Rules = (
    (r"I(?: just)? (?:wanted|want) to (?:let you know|say|mention|tell you) that ", ""),
    (r"I(?: just)? (?:wanted|want) to let you know,? (?=(?:I|we|the|it|my|our)\b)", ""),
    (r"I(?: am|'m)(?: just)? writing to (?:let you know|say|tell you) that ", ""),
    (rf"{_OPENS}(?:just so you know|just to let you know|by the way|anyway|to be honest), ", ""),
    (rf"{_OPENS}just a reminder that ", "reminder: "),
    (r"I was (?:just )?wondering if you could(?= )", "please"),
    (
        r"(?<!not )(?<!n't )(?<!\ba )(?<!\ban )(?:basically|actually|honestly|literally"
        r"|really),? (?=\w)",
        "",
    ),
    (rf"{_OPENS}(?:so|well|oh|okay so|right|look|also|as you know|needless to say), ", ""),
    (r"I(?: am|'m) (?:just )?writing to (?=thank you|apologi[sz]e)", "I "),
    (r"I(?: just)? wanted to (?:say )?thank(?:s| you)", "thank you"),
    (r"I(?: just)? wanted to (?:ask|check) (?:if|whether) you could(?= )", "please"),
    (r"(?:is there any chance|do you think) (?:that )?you (?:could|can)(?= )", "could you"),
    (r"would (?:it be possible for you|you be able) to", "could you"),
    (r"(?:it would be great|I(?: would|'d) be grateful) if you could(?= )", "please"),
    (r"(could|can) you (?:possibly|maybe|perhaps)", r"\1 you"),
    (r"(I|we)(?: am|'m| are|'re) (?:not able|unable) to", r"\1 can't"),
    (r"(I|we) (?:won't|will not) be able to", r"\1 can't"),
    (r"(?:so|very|terribly|awfully) sorry", "sorry"),
    (r"(?:with regards? to|in relation to|on the subject of)", "about"),
    (r"in the event that", "if"),
    (r"a little bit", "a bit"),
    (r"in order to", "to"),
    (r"due to the fact that", "because"),
    (r"at this point in time", "now"),
    (r"(thanks|thank you) (?:so|very) much", r"\1"),
    *_CONTRACTED,
)
_PLEASANTRY = re.compile(
    r"(?:(?:I )?hope (?:you(?:'re| are) (?:doing |keeping )?well|all is well|this finds you well)"
    r"|(?:I )?hope (?:you(?:'ve)? had|you're having) a (?:good|great|nice|lovely) \w+"
    r"|(?:I )?hope (?:that|this) (?:helps|makes sense)|have a (?:good|great|nice|lovely) \w+"
    r"|(?:I )?look(?:ing)? forward to hearing from you|(?:speak|talk) soon|thanks so much"
    r"|(?:please )?let me know if you have any questions|thanks again|thanks in advance)[.!]?",
    re.I,
)
_GRAVE = re.compile(
    r"(?i)\b(?:loss|died|death|passed away|funeral|condolences?|sympath\w+|sorry to hear|ill|sick"
    r"|unwell|hospital|accident|surgery|get well|thinking of you)\b"
)
_QUOTED = re.compile(r"(\"[^\"]*\"|“[^”]*”|\S*(?:://|@|www\.)\S*)")
_IS_OR_HAS = re.compile(
    r"\b(I|you|he|she|it|we|they|that|there)'([sd]) ((?:\w+ly |not |just |already )?(\w+))", re.I
)


def retoned(letter: Letter, tone: str) -> Letter:
    """`tone` is formal, friendly or brief. The result equals `letter` if no rule applied."""
    if tone not in _WORDING:
        return letter
    toned = with_manners(reworded(letter, _WORDING[tone](letter.text)), tone)
    return replace(toned, verbatim=False) if toned.text != letter.text else toned


def with_warmth(letter: Letter) -> Letter:
    """With one courtesy that states no fact. Bad news gets no cheerful opening."""
    text = letter.text
    is_warm = any(map(_PLEASANTRY.fullmatch, sentences(text))) or re.search(r"(?i)\bhope\b", text)
    if not text or is_warm or greets(text):
        return letter
    if re.search(r"(?i)\b(?:please|c(?:an|ould) you)\b", text) and "thank" not in text.lower():
        return reworded(letter, f"{text} Thanks so much.")
    return letter if _GRAVE.search(text) else reworded(letter, f"I hope you're well. {text}")


def with_manners(letter: Letter, tone: str) -> Letter:
    """The greeting and sign-off that go with a tone."""
    if tone == "brief" or not letter.text:
        return letter
    name, sender = greeted_name(letter), letter.sender
    if tone == "formal":
        kept = letter.greeting.startswith("Dear ")
        greeting = letter.greeting if kept else f"Dear {name}," if name else "Hello,"
        closing = f"Kind regards,\n{sender.name if sender else ''}"
    else:
        kept = re.match(r"Hi|Hey", letter.greeting) is not None
        greeting = letter.greeting if kept else f"Hi {name}," if name else "Hi,"
        is_warm = re.match(r"(?i)cheers|thanks|love|take care", letter.closing)
        closing = (
            letter.closing if is_warm else f"All the best,\n{sender.first_name if sender else ''}"
        )
    closing = letter.closing if signs_off(letter.signature) else closing
    greeting = "" if greets(letter.text) else greeting
    return replace(letter, greeting=greeting, closing=closing.strip(",\n"))


def _formal(text: str) -> str:
    return _apply(_FORMAL, _outside_quotes(lambda part: _IS_OR_HAS.sub(_in_full, part), text))


def _in_full(found: re.Match[str]) -> str:
    """ "It's signed" may be "is" or "has", and is left alone."""
    subject, short, rest, verb = found.groups()
    forms = verb_forms(verb)[1]
    if short == "s":
        full = "has" if verb in ("been", "got") else "" if "VBN" in forms else "is"
    else:
        full = "" if "VBN" in forms or verb == "better" else "would"
    return f"{subject} {full} {rest}" if full else found[0]


def _brief(text: str) -> str:
    for sentence in sentences(text):
        if _PLEASANTRY.fullmatch(sentence) and sentence != text:
            text = re.sub(rf"{re.escape(sentence)}\s*", "", text, count=1).strip()
    return _apply(_BRIEF, text)


def _apply(rules: _Rules, text: str) -> str:
    for pattern, words in rules:
        # A rule that deletes words takes the next one too, which may need the capital.
        ending = r"(?P<next>\S+)" if words[-1:] in ("", " ") else r"(?![\w'-])"
        rule = re.compile(rf"(?<![\w'-])(?:{pattern}){ending}", re.I)
        text = _outside_quotes(partial(rule.sub, partial(_swap, words)), text)
    return text


def _swap(words: str, found: re.Match[str]) -> str:
    new = found.expand(words)
    if words.startswith("please \\"):  # the verb no longer opens its sentence
        new = new.lower()
    new += found.groupdict().get("next") or ""
    before = found.string[: found.start()].rstrip(" ")
    opens = before[-1:] in ("", ".", "?", "!", "\n") and found[0][0].isupper()
    return new[0].upper() + new[1:] if opens and new.split()[0].islower() else new


def _outside_quotes(change: Callable[[str], str], text: str) -> str:
    parts = _QUOTED.split(text)
    return "".join(part if at % 2 else change(part) for at, part in enumerate(parts))


_WORDING: dict[str, Callable[[str], str]] = {
    "formal": _formal,
    "friendly": partial(_apply, _FRIENDLY),
    "brief": _brief,
}
