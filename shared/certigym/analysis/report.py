"""One self-contained HTML report: summary, curves and sample failures."""

import base64
import html
from collections.abc import Iterable, Sequence

from certigym.analysis.pictures import draw_task
from certigym.analysis.results import Failure, grouped
from certigym.analysis.tables import Table
from certigym.puzzle import palette
from certigym.tasks import registry
from certigym.text import printable

FAILURES_AN_ENVIRONMENT = 3
MAX_REPLY_CHARS = 20_000

_PAGE = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
body {{ font: 15px/1.5 system-ui, sans-serif; color: {palette.INK};
        max-width: 70rem; margin: 2rem auto; padding: 0 1rem; }}
table {{ border-collapse: collapse; display: block; overflow-x: auto; }}
th, td {{ padding: .2rem .7rem; border-bottom: 1px solid {palette.RULE};
          text-align: right; white-space: nowrap; }}
p {{ white-space: pre-line; }}
.label {{ text-align: left; }}
img {{ max-width: 100%; }}
pre {{ background: {palette.SHADE}; padding: .8rem; white-space: pre-wrap; overflow-wrap: anywhere;
       max-height: 24rem; overflow-y: auto; }}
article {{ border-top: 1px solid {palette.RULE}; margin-top: 1.5rem; }}
</style>
<h1>{title}</h1>
{body}
</html>
"""


def render_report(
    title: str, tables: Sequence[Table], curves_png: bytes | None, failures: Iterable[Failure]
) -> str:
    sections = [_table(table) for table in tables]
    if curves_png:
        sections += ["<h2>By difficulty</h2>", _image(curves_png, "Scores by difficulty")]
    samples = [
        _failure(found[len(found) * pick // picks])
        for found in grouped(failures, lambda failure: failure.env).values()
        for picks in [min(len(found), FAILURES_AN_ENVIRONMENT)]
        for pick in range(picks)
    ]
    if samples:
        sections += ["<h2>Sample failures</h2>", *samples]
    return _PAGE.format(title=_text(title), palette=palette, body="\n".join(sections))


def _table(table: Table) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        openings = [f'<{tag} class="label">'] * table.label_columns + [f"<{tag}>"] * len(cells)
        pairs = zip(openings, cells, strict=False)
        return "<tr>" + "".join(f"{start}{_text(cell)}</{tag}>" for start, cell in pairs) + "</tr>"

    rows = "\n".join([row("th", table.header), *(row("td", cells) for cells in table.rows)])
    return f"<h2>{_text(table.title)}</h2>\n<table>\n{rows}\n</table>\n<p>{_text(table.note)}</p>"


def _failure(failure: Failure) -> str:
    puzzle, reply = registry.puzzle(failure.env), failure.reply
    grade = puzzle.grade(failure.instance, reply, cut_off=failure.cut_off)
    picture = draw_task(failure.instance, reply, "png", cut_off=failure.cut_off)
    violations = "".join(f"<li>{_text(found.message)}</li>" for found in grade.violations)
    if len(reply) > MAX_REPLY_CHARS:
        reply = f"[the last {MAX_REPLY_CHARS:,} characters]\n{reply[-MAX_REPLY_CHARS:]}"
    return f"""\
<article>
<h3>{_text(f"{failure.env}, {failure.player}: {grade.status}, reward {failure.reward:.3f}")}</h3>
<ul>{violations}</ul>
{_image(picture, "The task and the answer")}
<details><summary>Prompt</summary>
<pre>{_text(puzzle.prompt(puzzle.parse(failure.instance)))}</pre></details>
<details open><summary>Reply</summary><pre>{_text(reply)}</pre></details>
</article>"""


def _image(png: bytes, description: str) -> str:
    return f'<img alt="{description}" src="data:image/png;base64,{base64.b64encode(png).decode()}">'


def _text(text: str) -> str:
    return html.escape(printable(text))
