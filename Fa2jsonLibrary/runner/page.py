"""The summary as HTML, for the top of log.html and report.html."""

import os
import re
from collections.abc import Iterable, Mapping
from html import escape
from pathlib import Path
from urllib.parse import quote

from ..diagnosis.causes import sentences
from ..diagnosis.remedies import remedy_for
from ..text import counted, printable
from . import results
from .results import Outcome
from .summary import Cause, Summary

_OPEN_CAUSES = 3
_KINDS = {".robot": "Robot file", ".sh": "shell script"}
# Robot puts its own table under the header, and opens a case only when the page loads.
_SCRIPT = """<script>
addEventListener("load", () => $(() => header.after(summary)));
addEventListener("hashchange", () => window.makeElementVisible?.(location.hash.slice(1)));
</script>"""


class Page:
    """The summary for one file, whose links lead to the log and the reproducers."""

    def __init__(self, path: Path, log: Path | None, files: Mapping[str, list[Path]]) -> None:
        self._path, self._log, self._files = path, log, files

    def html(self, summary: Summary) -> str:
        """Return it."""
        style = Path(__file__).with_suffix(".css").read_text("utf-8")
        judged = "; ".join(results.facts(summary.suite, results.SUBJECT))
        where = ", ".join(results.facts(summary.suite, results.FILESYSTEM))
        facts = "".join(f"<tr><th>{t}</th><td>{escape(x)}</td></tr>" for t, x in summary.facts())
        parts = [
            f'<div class="verdict {"passed" * summary.has_passed}"><h2>{summary.verdict}</h2>',
            f"Judged <code>{escape(judged)}</code> on {escape(where)}" * bool(judged),
            f'<table class="facts">{facts}</table></div>',
            *(self._cause(number, cause) for number, cause in enumerate(summary.causes, 1)),
        ]
        if known := [outcome for outcome in summary.outcomes if outcome.is_known]:
            parts.append(self._cases(f"{counted(len(known), 'case')} failed as known", known))
        return f'<style>{style}</style><section id="summary">{"".join(parts)}</section>{_SCRIPT}'

    def _cause(self, number: int, cause: Cause) -> str:
        name, explanation = escape(cause.name), cause.explanation
        count = counted(len(cause.cases), "case")
        example = escape("\n".join(cause.example))
        notes = explanation.notes if explanation.timeline else []
        parts = [
            f"<summary>{number}. <b>{name}</b> ({count}): ",
            f"{escape(sentences().get(cause.name, ''))}</summary>",
            explanation.timeline or f"<pre>{example}</pre>",
            *(f"<p>{escape(note)}</p>" for note in notes),
        ]
        if remedy := remedy_for(cause.name):
            parts.append(f"<p><b>Why watchers have this.</b> {_with_code(remedy.why)}</p>")
            parts.append(f"<p><b>How to mend it.</b> {_with_code(remedy.mend)}</p>")
        if paths := self._files.get(cause.name):
            links = (f'<a href="{self._link(path)}">{_KINDS[path.suffix]}</a>' for path in paths)
            parts.append(
                f"<p><b>Reproducers:</b> {', '.join(links)}. To try again, run <code>make again "
                f"CAUSE={name}</code> or <code>fa2json-test --again {name}</code>.</p>"
            )
        parts.append(self._cases("The failed cases", cause.cases))
        return f"<details{' open' * (number <= _OPEN_CAUSES)}>{''.join(parts)}</details>"

    def _cases(self, title: str, cases: Iterable[Outcome]) -> str:
        log = self._link(self._log) if self._log and self._log != self._path else ""
        items = (
            f'<li><a href="{log}#{case.id}">{escape(printable(case.name))}</a> '
            f"<small>{escape(case.filesystem)}</small></li>"
            for case in cases
        )
        return f"<details><summary>{title}</summary><ul>{''.join(items)}</ul></details>"

    def _link(self, target: Path) -> str:
        return quote(os.fsencode(os.path.relpath(target, self._path.parent)))


def _with_code(text: str) -> str:
    return re.sub("`([^`]*)`", r"<code>\1</code>", escape(text))
