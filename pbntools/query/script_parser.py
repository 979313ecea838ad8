"""Parse the statements that a `dealer` script adds to a condition. None is ever run as code."""

import re
from collections.abc import Callable, Iterator
from functools import partial, reduce
from math import prod
from typing import Any, NoReturn, TypeVar

from pbntools.bridge.boards import VULNERABILITIES
from pbntools.bridge.cards import LENGTH, NO_CARDS, RANKS, SUITS, holding
from pbntools.bridge.seats import SEAT_NAMES, seat_name
from pbntools.core.errors import SourceError
from pbntools.query import condition_functions as functions
from pbntools.query.beyond_dealer import warn_of_liberties
from pbntools.query.condition_parser import CONDITION_STATEMENTS, SCRIPT_STATEMENTS, Parser
from pbntools.query.condition_words import Word, guess, line_number, quoted
from pbntools.query.conditions import ROLES, Condition, Number, Recorded, Term, operation
from pbntools.query.measures import Table
from pbntools.query.script import Action, Average, Axis, Frequency, Pages, Print, Script
from pbntools.query.table_words import TABLE_WORDS

_Item = TypeVar("_Item")

LONGEST_SCRIPT = 200_000  # Characters.
_MOST_CELLS = 100_000  # In the frequencies of one script.
_LAYOUTS = ("printall", "printew", "printpbn", "printcompact", "printoneline")
_ACTIONS = (*_LAYOUTS, "printes", "print", "average", "frequency")
_VULNERABLE = [name.lower() for name in VULNERABILITIES]
_HOLDING = re.compile(f"[{''.join(SUITS)}](?:[{RANKS}]|10)*")
# What `altcount` 0 to 11 change in the program. Its manual says pt0 to pt9.
_ALTERNATE_COUNTS = ("hcp", "control", *(f"pt{number}" for number in range(10)))
_OTHER_DIALECTS = (
    *("title", "seed", "opener", "export", "csvrpt", "printrpt", "printside", "printns"),
    *("dds", "trix", "par", "ltc", "opc", "usereval", "evalcontract", "import", "bktfreq"),
)


def parse_script(text: str) -> Script:
    """Parse a script, or raise a `UsageError` with the line and column of the mistake."""
    if len(text) > LONGEST_SCRIPT:
        raise SourceError(f"A script may have {LONGEST_SCRIPT:,} characters, and this has more.")
    parser = _ScriptParser.read(text)
    warn_of_liberties(text, parser.defined)
    terms = [parser.condition or Number(1), *parser.lengths]
    condition = Condition(reduce(partial(operation, "and"), terms))
    return Script(condition, parser.predealt, parser.actions, **parser.settings)


class _ScriptParser(Parser):
    is_script = True

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.settings: dict[str, int] = {}
        self.predealt = NO_CARDS.copy()
        self.lengths: list[Term] = []
        self.actions: tuple[Action, ...] = (Print("printall"),)
        self.cells = self.replaced = 0
        self.has_drawn = False  # Whether the definition being read depends on `rnd`.
        self.uses_of_draws: dict[str, int] = {}  # How often each such definition has been used.

    def definition(self) -> None:
        name, self.has_drawn = self.words.next.text, False
        super().definition()
        if self.has_drawn:
            self.uses_of_draws[name] = 0

    def push(self, word: Word, precedence: int, scores: Table | None = None) -> None:
        self.has_drawn |= word.key == "rnd"
        super().push(word, precedence, scores)

    def setting(self, word: Word) -> None:
        words = self.words
        match words.take().key:
            case "generate" | "produce":
                if words.next.key == "-":
                    words.unexpected("a number of deals")
                if number := words.number():  # As in `dealer`, 0 is ignored and the first wins.
                    self.settings.setdefault(word.key, number)
            case "dealer":
                self.settings["dealer"] = self.seat()
            case "vulnerable":
                name = words.choose([*_VULNERABLE, "both"], "a vulnerability", VULNERABILITIES)
                self.settings["vulnerability"] = _VULNERABLE.index(name.replace("both", "all"))
            case "predeal":
                self.predeal()
            case "action":
                self.actions = tuple(self.read_actions())

    def second_condition(self, word: Word) -> None:
        self.replaced += 1
        if self.replaced <= 3:
            self.warnings.append(
                f"Line {line_number(self.words.text, word.start)}: as in dealer, this condition "
                "replaces the one before it. To have both, join them with 'and'."
            )

    def alternate_count(self) -> str:
        choices = list(map(str, range(len(_ALTERNATE_COUNTS))))
        number = self.words.choose(choices, "the number of a count")
        name = _ALTERNATE_COUNTS[int(number)]
        self.warnings.append(
            f"As in dealer, altcount {number} changes {name}, though its manual says pt{number}."
        )
        return name

    def operand(self) -> Term:
        """Read an operand, and refuse one that asks about the auction or the play."""
        if (self.words.next.key, self.words.after_next.text) == ("shape", "{"):
            cure = "Write shape(south, any 5332 - xx5x - xxx5)"
            self.words.refuse(
                self.words.next, f"'shape{{' is from another dialect of dealer. {cure}"
            )
        term, word = super().operand(), self.words.last
        if word.text in self.uses_of_draws:
            self.has_drawn = True
            self.uses_of_draws[word.text] += 1
            if self.uses_of_draws[word.text] > 1:
                self.warnings.append(
                    "A name defined with rnd has one value for each deal. Debian's dealer draws "
                    "it afresh at each use: for that, write rnd at each."
                )
        elif word.text not in self.defined:
            for fact in Condition(term).facts:
                if isinstance(fact, Recorded) or getattr(fact, "player", None) in ROLES:
                    cure = "Name a seat, and ask about its cards"
                    self.words.refuse(word, f"A script's deals have no auction or play. {cure}")
        return term

    def unknown(self, word: Word) -> NoReturn:
        if word.key in (*SCRIPT_STATEMENTS, *CONDITION_STATEMENTS):
            self.words.unexpected("a number or a function", "What comes before is unfinished")
        if word.text[0].isdigit():
            self.words.refuse(word, f"A name cannot begin with a digit. Try n{word.text:.20}")
        if word.key in _OTHER_DIALECTS:
            cure = "Take it out, or put # before its line"
            self.words.refuse(word, f"{quoted(word)} is from another dialect of dealer. {cure}")
        if word.key in _ACTIONS:
            cure = "Actions follow the word 'action', with commas between them"
            self.words.refuse(word, f"{quoted(word)} is out of place. {cure}")
        known = [*self.defined, *functions.FUNCTIONS, *TABLE_WORDS, *SCRIPT_STATEMENTS, *_ACTIONS]
        hint = guess(word, [*known, "condition"]) or "A name is defined before it is used"
        self.words.refuse(word, f"Unknown word {quoted(word)}. {hint}")

    def seat(self) -> int:
        return SEAT_NAMES.index(self.words.choose(SEAT_NAMES, "a seat"))

    def predeal(self) -> None:
        words = self.words
        if not self.predeal_item():
            words.unexpected("a seat and its cards", "Write it as in predeal south SAQ542, HKJ87")
        while self.predeal_item():
            pass

    def predeal_item(self) -> bool:
        """Take a seat's cards or a suit's length, and return whether one came next."""
        words = self.words
        if words.next.text in self.defined or words.after_next.text == "=":
            return False
        if words.next.key in SEAT_NAMES:
            seat = self.seat()
            self.listed(partial(self.predeal_holding, seat))
        elif words.next.key in functions.SUITS_BY_NAME and words.after_next.text == "(":
            length = functions.read_call(words, self.scales)
            if words.next.key != "==" or getattr(length, "player", None) in ROLES:
                cure = "If this begins the condition, put the word 'condition' before it"
                words.unexpected("a predealt length, as in spades(north) == 5", cure)
            words.take()
            self.warnings.append(
                "A predealt length is added to the condition. Debian's dealer ignores it."
            )
            self.lengths.append(operation("==", length, Number(words.number())))
        else:
            return False
        return True

    def predeal_holding(self, seat: int) -> None:
        words, word = self.words, self.words.next
        if not _HOLDING.fullmatch(text := word.text.upper()):
            words.unexpected("a suit and its cards", "Write them as in SAQ542, with no x")
        suit = SUITS.index(text[0])
        for rank in text[1:].replace("10", "T"):
            if (self.predealt[:, suit] & holding(rank)).any():
                words.refuse(word, f"{text[0]}{rank} is predealt twice. Give it once")
            self.predealt[seat, suit] |= holding(rank)
        if LENGTH[self.predealt[seat]].sum() > 13:
            words.refuse(word, f"This gives {seat_name(seat)} more than 13 cards")
        words.take()

    def read_actions(self) -> Iterator[Action]:
        """Read a list of actions, which may be empty and may end with a comma."""
        words = self.words
        while words.next.key in _ACTIONS and words.after_next.text != "=":
            yield self.action(words.take())
            if not words.skip(","):
                return

    def action(self, word: Word) -> Action:
        words, name = self.words, word.key
        if name == "print":
            return Pages(tuple(sorted(set(self.bracketed(self.seat, "print(east, west)")))))
        if name == "printes":
            return Print(name, self.bracketed(self.printed, 'printes("HCP ", hcp(north), \\n)'))
        if name in ("printcompact", "printoneline") and words.next.key == "(":
            return Print(name, (self.number(),))
        if name in _LAYOUTS:
            return Print(name)
        label = self.text()
        if name == "average":
            return Average(label, self.number())
        axes = self.bracketed(self.axis, 'frequency "HCP" (hcp(north), 0, 20)')
        if len(axes) > 2:
            words.refuse(word, "A frequency counts one number or two, each with its two bounds")
        self.cells += prod(axis.high - axis.low + 3 for axis in axes)
        if self.cells > _MOST_CELLS:
            words.refuse(word, f"Frequencies may have {_MOST_CELLS:,} cells. Narrow the bounds")
        return Frequency(label, axes)

    def axis(self) -> Axis:
        words, number, bounds = self.words, self.number(), []
        for _ in range(2):
            words.expect(",", "frequency(hcp(north), 0, 20)")
            bounds.append(words.number())
        if bounds[0] > bounds[1]:
            words.refuse(words.last, "The lower bound comes first")
        return Axis(number, *bounds)

    def printed(self) -> str | Condition:
        if self.words.skip("\\n"):
            return "\n"
        return self.number() if (text := self.text()) is None else text

    def text(self) -> str | None:
        word = self.words.next
        if word.text == '"':
            self.words.refuse(word, "This quotation mark is never closed")
        return self.words.take().text[1:-1] if word.text.startswith('"') else None

    def number(self) -> Condition:
        start, term = self.words.next.start, self.expression()
        end = self.words.last.start + len(self.words.last.text)
        return Condition(term, " ".join(self.words.text[start:end].split()))

    def listed(self, read: Callable[[], _Item]) -> tuple[_Item, ...]:
        items = [read()]
        while self.words.skip(","):
            items.append(read())
        return tuple(items)

    def bracketed(self, read: Callable[[], _Item], example: str) -> tuple[_Item, ...]:
        self.words.expect("(", example)
        items = self.listed(read)
        self.words.expect(")", example)
        return items
