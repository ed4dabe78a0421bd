"""A report as one self-contained HTML page. It has no script: its filters are CSS."""

import base64
import html
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

from certigym.analysis.bands import band_at
from certigym.analysis.reports.curves import draw_curves
from certigym.analysis.reports.report import Report
from certigym.analysis.reports.rollouts import draw_rollout, turns
from certigym.analysis.runs.traces import Rollout
from certigym.analysis.statistics import grouped
from certigym.analysis.tables import Table
from certigym.puzzle import palette
from certigym.tasks import registry
from certigym.text import printable

T = TypeVar("T")
Tag = tuple[str, str]
"""A filter's name and one of its values."""

MAX_FAILURES = 1000
PICTURES_PER_ENVIRONMENT = 3
MAX_TURN_CHARS = 20_000
"""For all the turns of one failure; the last are kept."""
MAX_VIOLATIONS = 6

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
        max-width: 76rem; margin: 2rem auto; padding: 0 1rem; }}
h2 {{ font-size: 1.2rem; margin-top: 2rem; }}
table {{ border-collapse: collapse; display: block; overflow-x: auto; }}
th, td {{ padding: .2rem .6rem; border-bottom: 1px solid {palette.RULE};
          text-align: right; white-space: nowrap; }}
p {{ white-space: pre-line; overflow-wrap: anywhere; }}
.text {{ text-align: left; }}
td.text:last-child {{ white-space: normal; }}
.warning {{ border-left: 4px solid {palette.VIOLATION}; padding-left: .8rem; }}
img {{ max-width: 100%; }}
pre {{ background: {palette.SHADE}; padding: .8rem; white-space: pre-wrap; overflow-wrap: anywhere;
       max-height: 24rem; overflow-y: auto; }}
fieldset {{ border: 0; padding: .2rem 0 .2rem 8rem; margin: 0; }}
legend {{ float: left; font-weight: 600; margin-left: -8rem; }}
label {{ display: inline-block; margin-right: 1rem; cursor: pointer; }}
article {{ border-top: 1px solid {palette.RULE}; margin-top: 1rem; counter-increment: shown; }}
article h3 {{ font-size: 1rem; margin: .6rem 0 0; overflow-wrap: anywhere; }}
article p, article ul {{ margin: .2rem 0; }}
#failures {{ counter-reset: shown; }}
#failures::after {{ content: counter(shown) " shown"; display: block; margin-top: 1rem; }}
{filter_rules}
</style>
<h1>{title}</h1>
{body}
</html>
"""


def render_page(report: Report) -> str:
    sections = [f'<p class="warning">{_text(warning)}</p>' for warning in report.warnings]
    sections += map(_table, report.tables)
    if report.curves:
        curves = draw_curves(report.curves, report.measure, "png")
        sections += ["<h2>By difficulty</h2>", _image(curves, "Scores by difficulty")]
    sections += map(_table, report.further_tables)

    failures = _spread(sorted(report.failures, key=_place), MAX_FAILURES)
    tags = [list(_tags(one, report.labels.get(one.task_key, {}))) for one in failures]
    # Markup and CSS know a filter only by its number, so no name can reach either.
    in_order = dict.fromkeys(tag for own in tags for tag in own)
    classes = {tag: f"f{number}" for number, tag in enumerate(in_order)}
    if failures:
        complete = len(failures) == len(report.failures)
        heading = "Failures" if complete and not report.failures_are_sample else "Sample failures"
        counted = "" if complete else f" ({len(failures):,} of {len(report.failures):,})"
        drawn = _worth_drawing(failures)
        sections += [
            f'<h2>{heading}{counted}</h2>\n<section id="failures">',
            *_filters(classes, tags),
            *(
                _failure(one, own, classes, draw=id(one) in drawn)
                for one, own in zip(failures, tags, strict=True)
            ),
            "</section>",
        ]
    rules = [
        f"#failures:has(#{name}:checked) article:not(.{name}) {{ display: none; }}"
        for name in classes.values()
    ]
    return _PAGE.format(
        title=_text(report.title),
        palette=palette,
        filter_rules="\n".join(rules),
        body="\n".join(sections),
    )


def _table(table: Table) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        return "<tr>{}</tr>".format(
            "".join(
                f'<{tag} class="{"text" if table.holds_text(column) else "number"}">'
                f"{_text(cell)}</{tag}>"
                for column, cell in enumerate(cells)
            )
        )

    rows = "\n".join([row("th", table.header), *(row("td", cells) for cells in table.rows)])
    return f"<h2>{_text(table.title)}</h2>\n<table>\n{rows}\n</table>\n<p>{_text(table.note)}</p>"


def _place(rollout: Rollout) -> tuple[str, float, str, str]:
    return rollout.task.env, rollout.task.difficulty or 0, rollout.task.id, rollout.player


def _spread(items: Sequence[T], limit: int) -> list[T]:
    count = min(len(items), limit)
    return [items[len(items) * pick // count] for pick in range(count)]


def _worth_drawing(failures: Sequence[Rollout]) -> set[int]:
    """The `id` of each failure that gets a picture: drawing takes a good part of a second."""
    drawable = [one for one in failures if one.scored and registry.puzzle(one.task.env).picture]
    return {
        id(one)
        for part in grouped(drawable, lambda rollout: rollout.task.env).values()
        for one in _spread(part, PICTURES_PER_ENVIRONMENT)
    }


def _tags(rollout: Rollout, labels: Mapping[str, str]) -> Iterator[Tag]:
    yield "environment", rollout.task.env
    yield "player", rollout.player
    yield "status", rollout.outcome.replace("_", " ")
    if rollout.task.difficulty is not None:
        yield "difficulty", str(band_at(rollout.task.difficulty))
    yield from (("fault", kind) for kind in rollout.faults)
    yield from (("trait", f"{trait}: {label}") for trait, label in labels.items())


def _filters(classes: Mapping[Tag, str], tags: Sequence[Sequence[Tag]]) -> Iterator[str]:
    having = grouped((tag for own in tags for tag in own), lambda tag: tag)
    for name, choices in grouped(classes, lambda tag: tag[0]).items():
        if all(len(having[tag]) == len(tags) for tag in choices):
            continue
        yield f"<fieldset><legend>{name}</legend>"
        yield f'<label><input type="radio" name="{name}" checked> any</label>'
        for tag in sorted(choices, key=_choice_order):
            yield (
                f'<label><input type="radio" name="{name}" id="{classes[tag]}"> '
                f"{_text(tag[1])} ({len(having[tag])})</label>"
            )
        yield "</fieldset>"


def _choice_order(tag: Tag) -> tuple[float, str]:
    name, value = tag
    return float(value.split()[0]) if name == "difficulty" else 0, value


def _failure(
    rollout: Rollout, tags: Sequence[Tag], classes: Mapping[Tag, str], *, draw: bool
) -> str:
    task, status = rollout.task, rollout.outcome.replace("_", " ")
    facts = [rollout.player, *(value for name, value in tags if name == "trait")]
    if task.difficulty is not None:
        facts.insert(1, f"difficulty {task.difficulty:g}")
    if rollout.error:
        reasons = [rollout.error.message]
    else:
        facts.append(f"reward {rollout.reward:.3f}")
        reasons = [violation.message for violation in rollout.replay().finish().violations]
    if (more := len(reasons) - MAX_VIOLATIONS) > 0:
        reasons[MAX_VIOLATIONS:] = [f"... and {more} more"]
    messages = [(f"Prompt ({one['role']})", one["content"]) for one in task.prompt]
    messages += _last_turns(rollout)
    if rollout.file:
        words = ["certigym", "show", str(rollout.file), "--seed-offset", str(rollout.index)]
        messages.append(("To see all of it, and draw it", shlex.join([*words, "--out", "x.png"])))
    return "\n".join(
        [
            f'<article class="{" ".join(classes[tag] for tag in tags)}">',
            f"<h3>{_text(f'{task.id}: {status}')}</h3>",
            f"<p>{_text(', '.join(facts))}</p>",
            f"<ul>{''.join(f'<li>{_text(reason)}</li>' for reason in reasons)}</ul>",
            _image(draw_rollout(rollout, "png"), "The task and the answer") if draw else "",
            "<details><summary>Prompt and reply</summary>",
            *(f"<h4>{_text(title)}</h4>\n<pre>\n{_text(text)}</pre>" for title, text in messages),
            "</details>\n</article>",
        ]
    )


def _last_turns(rollout: Rollout) -> list[tuple[str, str]]:
    kept, room = [], MAX_TURN_CHARS
    for heading, text in reversed(list(turns(rollout))):
        if len(text) > room:
            kept.append((f"{heading}, only its end", text[len(text) - room :]))
            break
        kept.append((heading, text))
        room -= len(text)
    return kept[::-1]


def _image(png: bytes, description: str) -> str:
    return f'<img alt="{description}" src="data:image/png;base64,{base64.b64encode(png).decode()}">'


def _text(text: str) -> str:
    return html.escape(printable(text))
