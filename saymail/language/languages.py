"""The languages that a user may name."""

from saymail.language.words import plain, word_set

ENGLISH = "English"

_LANGUAGES = word_set(
    "afrikaans albanian amharic arabic armenian azerbaijani basque belarusian bengali bosnian "
    "bulgarian burmese cantonese catalan chinese croatian czech danish dari dutch english estonian "
    "farsi filipino finnish flemish french gaelic galician georgian german greek gujarati hausa "
    "hebrew hindi hungarian icelandic igbo indonesian irish italian japanese kannada kazakh khmer "
    "korean kurdish lao latin latvian lithuanian luxembourgish macedonian malay malayalam maltese "
    "mandarin maori marathi mongolian nepali norwegian pashto persian polish portuguese punjabi "
    "romanian russian serbian sinhala slovak slovene slovenian somali spanish swahili swedish "
    "tagalog tamil telugu thai tigrinya turkish ukrainian urdu uzbek vietnamese welsh xhosa "
    "yiddish yoruba zulu"
)
_VARIETIES = word_set(
    "austrian belgian brazilian canadian egyptian european mexican scottish simplified swiss "
    "traditional"
)


def language_in(said: str) -> str:
    """ "Swiss German" of "in Swiss German, please". Empty if it names none."""
    words = plain(said).split()
    for before, word in zip(["", *words], words, strict=False):
        if word in _LANGUAGES:
            is_variety = before in _VARIETIES and word != "english"
            return (f"{before} {word}" if is_variety else word).title()
    return ""
