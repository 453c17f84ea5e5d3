"""The programming languages that candidates may use. Another language is one more row."""

import re
from dataclasses import dataclass

from vibegrade.exam.errors import BadInput


@dataclass(frozen=True)
class Language:
    name: str
    # Matches a whole spelling, in lower case and without blanks.
    spelling: str
    extensions: tuple[str, ...]


LANGUAGES = {
    language.name: language
    for language in (
        Language("python", r"(?:c?python|pypy|py)(?:3(?:\.?\d+)*)?", (".py", ".py3")),
        Language("c", r"(?:gnu)?c(?:89|90|99|11|17|18|23)?|gcc", (".c",)),
        Language("cpp", r"(?:gnu|g|c)\+\+\d*|(?:cpp|cxx|cc)\d*", (".cpp", ".cc", ".cxx", ".c++")),
        Language("java", r"(?:java|(?:open)?jdk)[\d.]*", (".java",)),
        Language("javascript", r"(?:javascript|js|node(?:\.?js)?)[\d.]*", (".js", ".cjs")),
    )
}


def language_named(spelling: str) -> Language:
    folded = re.sub(r"[\s_-]+", "", spelling).casefold()
    for language in LANGUAGES.values():
        if re.fullmatch(language.spelling, folded):
            return language
    raise BadInput(
        f"Unknown language {spelling[:50]!r}. Use one of: {', '.join(LANGUAGES)}.",
        code="UNKNOWN_LANGUAGE",
    )
