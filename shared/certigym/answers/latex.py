"""LaTeX that only dresses an answer: fonts, spacing and table markup."""

import re

_ROW_BREAK = re.compile(r"\\\\(?:\[[0-9.]{1,6}[a-z]{2}\])?|\\(?:cr|newline)(?![a-zA-Z])")
_COLUMNS = r"(?:\[[a-z]\])?\s*+\{(?>[^{}\\]++|\{(?>[^{}\\]++|\{[^{}\\]*+\})*+\}|\\[,;: ])*+\}"
_STYLE = re.compile(
    rf"""\\(?:
        begin\s*+\{{(?:array|tabular)\}}{_COLUMNS}
      | renewcommand\{{\\arraystretch\}}\{{[0-9.]++\}}
      | (?:begin|end|color|textcolor|colorbox|cline)\s*+\{{[^{{}}]*+\}}
      | (?:left|right)\.
      | (?:text(?:bf|it|rm|tt|sf|sc|up|normal|style)?|math(?:bf|it|rm|tt|sf|cal)|operatorname|bm|bf
          |rm|it|tt|emph|boldsymbol|underline|displaystyle|ensuremath|small|[lL]arge|[hH]uge|left
          |right|substack|scriptsize|footnotesize|[mhf]box|[bB]igg?[lr]?|hline|hdashline)(?![a-zA-Z])
      | [!()\[\]]
    )""",
    re.VERBOSE,
)
_SPACE = re.compile(r"\\(?:[,;:> ]|(?:q?quad|enspace|thinspace)(?![a-zA-Z])|hspace\{[^{}]*+\})")
_MARKS = str.maketrans({"{": None, "}": None, "$": None, "`": None, "~": " ", "&": " "})
_MARKS |= str.maketrans({"\u3001": ",", "\u3002": "."})  # the ideographic comma and full stop
# An ampersand before a word is taken to be in a name, as in "R&D".
_JSON_MARKS = re.compile(r"\\([{}_&%#$])|\\[lr]brace|[{}]|[&~$](?!\s?[^\W\d])")


def undress(latex: str) -> str:
    r"""Drop fonts, spacing and table markup; a row break becomes a newline.

    Commands that could change the meaning (`\neq`, `\lor`, `\cancel`) stay, to be refused.
    """
    return _unstyled(latex).replace(r"\_", "_").replace("**", "").translate(_MARKS).strip()


def undress_json(latex: str) -> str:
    r"""As `undress`, but an escaped brace is a brace: `\{\text{"a"}: 1\}` is `{"a": 1}`."""
    return "".join(filter(None, _JSON_MARKS.split(_unstyled(latex))))


def _unstyled(latex: str) -> str:
    return _SPACE.sub(" ", _STYLE.sub("", _ROW_BREAK.sub("\n", latex)))
