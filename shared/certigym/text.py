"""Other people's text, made safe to compare, quote and print."""

import re
from collections.abc import Collection, Iterator, Sequence
from unicodedata import normalize

# Control codes other than tab and newline, direction overrides, surrogates and non-characters.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def fold(name: str) -> str:
    """The form in which names compare: letter case, outer spaces and Unicode form do not matter."""
    name = name.strip()
    # Normalising is quadratic in a run of accents, and no name is this long.
    return (name if name.isascii() or len(name) > 1000 else normalize("NFKC", name)).casefold()


def fold_all(names: Collection[str]) -> Iterator[str]:
    """`fold` for many names, usually without a Python call for each."""
    return map(str.lower, map(str.strip, names)) if "".join(names).isascii() else map(fold, names)


def by_folded(names: Sequence[str]) -> dict[str, str]:
    """Each name under its folded form, to look up what a reply calls it."""
    return dict(zip(fold_all(names), names, strict=True))


def printable(text: str) -> str:
    """`text` with every character that a terminal or an SVG would act on spelled as an escape."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def brief(text: str, limit: int = 40) -> str:
    """A short, printable excerpt, for quoting a reply or an input in a message."""
    return printable(text if len(text) <= limit else text[:limit] + "...")


def listing(names: Sequence[str], limit: int = 12) -> str:
    """`A, B and C`, with a count in place of the names past `limit`."""
    if len(names) > limit:
        names = [*names[:limit], f"{len(names) - limit} more"]
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)
