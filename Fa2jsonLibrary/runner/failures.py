"""Tie each failed case to the error that one of our keywords raised for it."""

from dataclasses import dataclass
from typing import Any

from robot import result

from ..session.verdict import Verdict


@dataclass
class Failure:
    """What a keyword raised."""

    text: str
    verdict: Verdict | None  # None: the set-up failed.
    prevents_cases: bool


class Failures:
    """The failures of keywords, by Robot's result for each. A case may have caught some."""

    def __init__(self) -> None:
        self.pending: Failure | None = None  # Of the keyword that is running.
        self._by_keyword: list[tuple[result.Keyword, Failure]] = []

    def end_keyword(self, keyword: result.Keyword) -> None:
        """Note whose the pending failure is."""
        if self.pending:
            self._by_keyword.append((keyword, self.pending))
            self.pending = None

    def behind(self, item: result.TestCase | result.Keyword) -> Failure | None:
        """Return the failure that made a case or a keyword fail, if it was one of ours."""
        keyword = first_failed(item) or item
        return next((each for other, each in self._by_keyword if other is keyword), None)

    def forget(self, item: result.TestCase | result.TestSuite) -> None:
        """Drop those of a case or a suite that has ended."""
        self._by_keyword = [pair for pair in self._by_keyword if not _is_in(pair[0], item)]


def first_failed(item: Any) -> Any:
    """Return the innermost keyword of the first part that failed, or None if none did."""
    if isinstance(item, result.TestCase):
        setups = [suite.setup for suite in _parents(item) if suite.has_setup]
        parts = [*setups, item.setup, *item.body, item.teardown]
    else:
        parts = list(getattr(item, "body", ()))
    for part in parts:
        if part and getattr(part, "failed", False):
            return first_failed(part) or part
    return None


def _parents(item: Any) -> list[Any]:
    return [*_parents(item.parent), item.parent] if item.parent else []


def _is_in(keyword: result.Keyword, item: object) -> bool:
    return any(parent is item for parent in _parents(keyword))
