"""The command `review`, which shows its scorecard at once and its page as it grows."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from pbntools.cli.messages import TerminalNotes, say
from pbntools.cli.options import require_different, subcommand
from pbntools.cli.output import Output, output_options
from pbntools.cli.sources import Sources, source_options
from pbntools.core.notes import current_notes

if TYPE_CHECKING:
    from pbntools.commands.review import ReviewAnswer

_LEAST_PAUSE = 10  # Seconds between two drafts of the page.
_MOST_DRAFTING = 0.05  # As a share of the time.


@subcommand("review", short_help="Your own boards, with each error told from bad luck.")
@output_options
@source_options()
def command(sources: Sources, output: Output, **options: Any) -> None:
    """Your own boards, with each error told from bad luck.

    The scorecard comes at once. Each call and card is then judged on what you could see, which
    takes a few seconds a board. An HTML page fills in as the boards are finished. If it is stopped,
    the same command carries on from where it was. Several games give a trend.

    \b
    Examples:
      pbntools review myhands.html --player annlee -o tuesday.html
      pbntools review match.lin --seat NS --system acol
      pbntools review tuesday.xml --pair 7
      pbntools review january.zip --player "Lee & Ash" --quiz -o quiz.html
    """
    from pbntools.commands.review import review

    errors, checkpoint = options.get("save_errors"), options.get("checkpoint")
    require_different({"-o": output.path, "--save-errors": errors, "--checkpoint": checkpoint})
    if isinstance(notes := current_notes(), TerminalNotes):
        has_drafts = output.path and output.format == "html" and "quiz" not in options
        notes.draw_interim = _Drafts(replace(output, is_quiet=True) if has_drafts else None).draw
    sources.options["score_tables"] = True
    output.emit(review(sources.records(output.path, errors), **options))


@dataclass
class _Drafts:
    page: Output | None
    _due: float | None = None

    def draw(self, so_far: Callable[[], ReviewAnswer]) -> None:
        start = time.monotonic()
        if self._due is None:
            self._print_scorecard(so_far())
        if self.page and start >= (self._due or start):
            self.page.emit(so_far())
            if self._due is None:
                say(f"{self.page.path} has the scorecard now. Reload it to see the verdicts come.")
            spent = time.monotonic() - start
            self._due = start + max(_LEAST_PAUSE, spent / _MOST_DRAFTING)
        self._due = self._due or start

    def _print_scorecard(self, answer: ReviewAnswer) -> None:
        from pbntools.report.terminal import print_document
        from pbntools.report.views.review import scorecard_alone

        answer.notes.clear_progress()
        print_document(scorecard_alone(answer), sys.stderr)
