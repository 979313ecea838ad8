"""A document as one self-contained page, which works offline and without JavaScript."""

import itertools
import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from markupsafe import Markup, escape

from pbntools.core.words import inert
from pbntools.report import plots
from pbntools.report.document import Block, Document, Plot, command_line, shown, tables_alone

if TYPE_CHECKING:
    from jinja2 import Environment

_SUIT_CLASSES = {"♠": "spades", "♥": "hearts", "♦": "diamonds", "♣": "clubs"}


class Html(str):
    """Text that a notebook shows as the page that it is."""

    __slots__ = ("_inline",)
    _inline: str

    def _repr_html_(self) -> str:
        return self._inline


def html(document: Document, *, fragment: bool = False) -> Html:
    """Draw a document as a whole page, or as its tables alone."""
    blocks = tables_alone(document) if fragment else document.blocks
    inline, templates = _article(document, blocks, fragment=fragment, styled=True), _templates()
    page = templates.get_template("page.html")
    # Every style of the article is scoped to it, so that it can stand in a notebook or a blog.
    text = Html(inline if fragment else page.render(document=document, article=Markup(inline)))
    text._inline = inline
    return text


def unstyled(blocks: Sequence[Block], salt: str) -> str:
    """Draw blocks for a page that has the `stylesheet`. Each set on it needs its own `salt`."""
    return _article(Document("", blocks), blocks, fragment=True, styled=False, salt=salt)


def stylesheet() -> str:
    return "".join(
        _templates().get_template(f"{name}.css").render() for name in ("tables", "article")
    )


def _article(document: Document, blocks: Sequence[Block], salt: str = "", **how: bool) -> str:
    numbers = itertools.count()

    def drawn(figure: Plot, narrow: bool) -> Markup:
        return Markup(plots.svg(figure, narrow=narrow, salt=f"{salt}{next(numbers)}"))

    article = _templates().get_template("article.html")
    return article.render(document=document, blocks=blocks, drawn=drawn, **how)


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    templates = Environment(
        loader=PackageLoader("pbntools.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters.update(
        text=marked_up,
        holding=_with_played_cards,
        inert=inert,
        command=command_line,
        kind=lambda block: type(block).__name__,
        shown=lambda blocks: shown(blocks, "html"),
    )
    templates.globals["NARROW"] = plots.NARROW
    return templates


def marked_up(text: str) -> Markup:
    """Return plain text escaped for HTML, with its suit symbols in colour."""

    def coloured(symbol: re.Match[str]) -> str:
        return f'<span class="suit {_SUIT_CLASSES[symbol[0]]}">{symbol[0]}</span>'

    return Markup(re.sub("[♠♥♦♣]", coloured, str(escape(inert(text)))))


def _with_played_cards(line: str) -> Markup:
    """Return a line of a hand for HTML, with the cards in brackets struck out as played."""
    return Markup(re.sub(r"\((\w+)\)", r"<s>\1</s>", str(marked_up(line))))
