"""The grammar of conditions: the expression language of `dealer`, with roles and `points`.

Expressions are read by the shunting-yard algorithm, so deep nesting cannot overflow Python's stack.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NoReturn, Self

from pbntools.core.errors import UsageError
from pbntools.core.notes import warn
from pbntools.options.spelling import command, option
from pbntools.query import condition_functions as functions
from pbntools.query.card_words import CARD_WORDS, hint_for, is_card_word, read_card_word
from pbntools.query.condition_words import Word, Words, guess, quoted
from pbntools.query.conditions import Condition, Count, Number, Term, operation
from pbntools.query.measures import CARD_SCALES, Table
from pbntools.query.table_words import TABLE_WORDS, read_table_word

MAX_NESTING = 100
MAX_NESTING_VARIABLE = "PBNTOOLS_MAX_NESTING"

# How tightly each operator binds, as in C. A bracket, and a `?` that awaits its `:`, bind least.
_BINARY = {"or": 2, "and": 3, "==": 4, "!=": 4, "<": 5, "<=": 5, ">": 5, ">=": 5}
_BINARY |= {"+": 6, "-": 6, "*": 7, "/": 7, "%": 7}
_OPEN, _ELSE, _PREFIX = 0, 1, 8
_ORDERINGS = ("<", "<=", ">", ">=")

# The statements that a `dealer` script may have, and a condition may not.
SCRIPT_STATEMENTS = ("generate", "produce", "predeal", "vulnerable", "dealer", "action")
CONDITION_STATEMENTS = ("condition", "pointcount", "altcount")
# `points` is not a word of `dealer`'s, so scripts may have defined it.
_RESERVED = {*functions.RESERVED, *CONDITION_STATEMENTS, *_BINARY, "not"} - {"points"}
_CURES = {
    "=": "Compare with ==, <= or >=",
    "&": "Join conditions with 'and'",
    "|": "Join conditions with 'or'",
    ",": "Join conditions with 'and'",
    ".": "Numbers are whole; cccc and quality count in hundredths",
    ")": "No bracket is open",
    "'": "On Windows, put the condition in double quotes",
}


def parse(text: str, *, of_cards: bool = False) -> Condition:
    """Parse a condition, or raise a `UsageError` with a caret under the mistake.

    One that is `of_cards` may also use the words for a card of the play.
    """
    if not isinstance(text, str):
        raise UsageError(f"A condition is text, such as 'hcp(south) >= 15', not {text!r:.60}.")
    parser = (_CardParser if of_cards else Parser).read(text)
    if parser.condition is None:
        cure = "To compare, use ==" if parser.defined else "Write one such as hcp(south) >= 15"
        parser.words.refuse(parser.words.next, f"There is no condition. {cure}")
    condition = Condition(parser.condition, text)
    used = {fact.scale for fact in condition.facts if isinstance(fact, Count)}
    for name, worth in parser.scales.items():
        # Against its own manual, `dealer` applies altcount 5 to pt3, and scripts may rely on that.
        if name != "hcp" and worth != CARD_SCALES[name] and str(worth) not in used:
            warn(f"altcount {name[2:]} changes {name}, which the condition does not use.")
    return condition


def _nesting_limit() -> int:
    limit = os.environ.get(MAX_NESTING_VARIABLE) or str(MAX_NESTING)
    if not limit.isdecimal() or len(limit) > 18:
        raise UsageError(f"{MAX_NESTING_VARIABLE} must be a whole number, not {limit!r}.")
    return int(limit)


@dataclass(frozen=True)
class _PendingOperator:
    """An operator or an opening bracket whose last operand has not been read to its end."""

    word: Word
    precedence: int
    depth: int
    scores: Table | None = None


class Parser:
    """Reads definitions, scales and one condition. A script's parser adds other statements."""

    is_script = is_of_cards = False
    statement_words: Sequence[str] = SCRIPT_STATEMENTS

    @classmethod
    def read(cls, text: str) -> Self:
        parser = cls(text, CARD_SCALES).statements()
        if parser.scales != CARD_SCALES:
            # A change of scale holds for the whole script, wherever it stands.
            parser = cls(text, parser.scales, final_scales=True).statements()
        for warning in dict.fromkeys(parser.warnings):
            warn(warning)
        return parser

    def __init__(self, text: str, scales: functions.Scales, *, final_scales: bool = False) -> None:
        self.words = Words(text, is_script=self.is_script, is_of_cards=self.is_of_cards)
        self.condition: Term | None = None
        self.scales = dict(scales)
        self.final_scales = final_scales
        self.limit = _nesting_limit()
        self.defined: dict[str, Term] = {}
        self.warnings: list[str] = []
        # Each operand, with the operator that made it unless brackets have closed round it since.
        self.operands: list[tuple[Term, str]] = []
        self.pending: list[_PendingOperator] = []

    def statements(self) -> Self:
        words = self.words
        while (word := words.next).text:
            if words.skip(";"):
                continue
            if word.is_name and words.after_next.text == "=" and not word.text[0].isdigit():
                self.definition()
            elif word.key in ("pointcount", "altcount") and word.text not in self.defined:
                self.scale()
            elif word.key in self.statement_words and word.text not in self.defined:
                self.setting(word)
            elif word.key in _CURES:
                words.unexpected(
                    "an operator" if self.condition else "a condition", _CURES[word.key]
                )
            else:
                if self.condition:
                    self.second_condition(word)
                if word.text not in self.defined:
                    words.skip("condition")
                self.condition = self.expression()
        return self

    def setting(self, word: Word) -> None:
        """Refuse a statement that only a script may have, and say what does its job here."""
        cures = {
            **dict.fromkeys(("generate", "produce"), f"Use {option('n')} for the number of deals"),
            "predeal": f"Use {option('predeal')}, or hascard",
            "vulnerable": f"Use {option('vulnerable')}",
            "dealer": "Leave it out",
            "action": f"Use {command('simulate')} for deals, or {command('odds event')} for odds",
        }
        cure = f"{cures[word.key]}, or run a whole script with {command('dealer')}"
        self.words.refuse(word, f"{quoted(word)} is not part of a condition. {cure}")

    def second_condition(self, word: Word) -> None:
        cure = "Join conditions with 'and' or 'or'" if word.is_name else ""
        self.words.unexpected("an operator", cure)

    def definition(self) -> None:
        name = self.words.take()
        if name.text in _RESERVED:
            self.words.refuse(
                name, f"{quoted(name)} is a word of the language. Choose another name"
            )
        if name.text in self.defined:
            self.words.refuse(name, f"{quoted(name)} is already defined. To compare, use ==")
        self.words.take()
        self.defined[name.text] = self.expression()

    def scale(self) -> None:
        """Read a `pointcount` or `altcount` statement, which changes what the cards are worth."""
        words = self.words
        name = self.alternate_count() if words.take().key == "altcount" else "hcp"
        worth = [] if self.is_script else [words.number()]
        while words.next.text.isdecimal() or (
            words.next.key == "-" and words.after_next.text.isdecimal()
        ):
            if len(worth) == 13:
                words.refuse(words.next, "Too many values. Give at most 13, from the ace down")
            worth.append(words.number())
        if not self.final_scales:
            self.scales[name] = tuple(worth)

    def alternate_count(self) -> str:
        return "pt" + self.words.choose(list("0123456789"), "the number of a count")

    def expression(self) -> Term:
        while True:
            self.operands.append((self.operand(), ""))
            while self.words.next.key == ")" and self.close():
                pass
            if not self.operator():
                break
        self.apply_pending(_ELSE)
        if self.pending:
            self.refuse_unfinished()
        return self.operands.pop()[0]

    def operand(self) -> Term:
        words = self.words
        while True:
            word = words.next
            called = words.after_next.text == "("
            if word.text in self.defined and not (called and word.text == "points"):
                return self.defined[words.take().text]
            if word.text.isdecimal():
                return Number(words.number())
            if word.key in ("not", "-"):
                self.push(words.take(), _PREFIX)
            elif word.key == "(":
                self.push(words.take(), _OPEN)
            elif functions.function_name(word) in functions.ON_NUMBERS:
                words.take()
                scored = word.key == "score"
                words.expect("(", "score(vul, x3N, 9)" if scored else f"{word.key}(100)")
                self.push(word, _OPEN, functions.read_scores(words) if scored else None)
            elif self.is_of_cards and is_card_word(words):
                return read_card_word(words)
            elif word.key in functions.FUNCTIONS:
                return functions.read_call(words, self.scales)
            elif word.key in TABLE_WORDS:
                return read_table_word(words)
            elif word.key in functions.players_of(words):
                words.refuse(word, f"A seat needs a function round it, as in hcp({word.key})")
            elif word.is_name and word.key not in _BINARY:
                self.unknown(word)
            else:
                words.unexpected("a number or a function such as hcp(south)")

    def unknown(self, word: Word) -> NoReturn:
        if word.key in CARD_WORDS and not self.is_script:
            cure = f"It serves in {command('cards')} and {command('show')}"
            self.words.refuse(word, f"{quoted(word)} speaks of one card of the play. {cure}")
        more = CARD_WORDS if self.is_of_cards else ()
        hint = guess(word, [*self.defined, *functions.FUNCTIONS, *TABLE_WORDS, *more])
        if self.is_of_cards:
            hint = hint or hint_for(word.key)
        hint = hint or "Use a function such as hcp, points, spades, shape or hascard"
        self.words.refuse(word, f"Unknown word {quoted(word)}. {hint}")

    def operator(self) -> bool:
        """Take the operator that follows an operand, and return whether there was one."""
        key = self.words.next.key
        if key in _BINARY:
            self.apply_pending(_BINARY[key])
            self.push(self.words.take(), _BINARY[key])
        elif key == "?":
            self.apply_pending(_ELSE + 1)
            self.push(self.words.take(), _OPEN)
        elif key == ":":
            self.apply_pending(_ELSE)
            if not self.pending or self.pending.pop().word.key != "?":
                self.words.refuse(self.words.next, "This ':' has no '?'. Write test ? yes : no")
            self.push(self.words.take(), _ELSE)
        else:
            return False
        return True

    def push(self, word: Word, precedence: int, scores: Table | None = None) -> None:
        depth = self.pending[-1].depth if self.pending else 0
        if precedence in (_OPEN, _ELSE, _PREFIX):
            depth += 1
        if depth > self.limit:
            self.words.refuse(
                word,
                f"The condition is nested more than {self.limit} deep. "
                f"Simplify it, or raise the limit with the variable {MAX_NESTING_VARIABLE}",
            )
        self.pending.append(_PendingOperator(word, precedence, depth, scores))

    def close(self) -> bool:
        """Take a closing bracket if one is open, and return whether one was."""
        self.apply_pending(_ELSE)
        if not self.pending:
            return False
        if self.pending[-1].word.key == "?":
            self.refuse_unfinished()
        self.words.take()
        bracket, (term, _) = self.pending.pop(), self.operands.pop()
        match functions.function_name(bracket.word):
            case "imp":
                term = operation("imps", term)
            case "score":
                term = operation("lookup", term, table=bracket.scores)
            case "rnd":
                term = functions.random_below(term, self.words, bracket.word)
        self.operands.append((term, ""))
        return True

    def refuse_unfinished(self) -> None:
        words, opening = self.words, self.pending[-1].word
        if opening.key == "?":
            words.unexpected("':'", "Write test ? yes : no")
        if not words.next.text:
            words.refuse(opening, "This bracket is never closed. Add ')'")
        words.unexpected("an operator or ')'", _CURES.get(words.next.key, ""))

    def apply_pending(self, precedence: int) -> None:
        """Apply the pending operators that have at least this precedence."""
        while self.pending and self.pending[-1].precedence >= precedence:
            pending = self.pending.pop()
            key = "?" if pending.precedence == _ELSE else pending.word.key
            count = {_ELSE: 3, _PREFIX: 1}.get(pending.precedence, 2)
            terms, made_by = zip(*self.operands[-count:], strict=True)
            del self.operands[-count:]
            if count == 1 and key == "-":
                terms = (Number(0), *terms)
            term = operation(key, *terms)
            if term.most >= 2**63:
                self.words.refuse(pending.word, "The result may be too large. Use smaller numbers")
            self.warn_of_pitfalls(key, made_by[0])
            self.operands.append((term, key))

    def warn_of_pitfalls(self, key: str, left: str) -> None:
        """Warn of two forms that `dealer` accepts, but that seldom mean what the writer meant."""
        if key in _ORDERINGS and left in _ORDERINGS:
            self.warnings.append(
                "As in dealer, 'a <= b <= c' compares c with the 0 or 1 that 'a <= b' gives. "
                "For a range, write 'a <= b and b <= c'."
            )
        if key in (*_ORDERINGS, "==", "!=") and left == "not":
            self.warnings.append(
                f"As in dealer, 'not a {key} b' means '(not a) {key} b'. "
                f"To deny the comparison, write 'not (a {key} b)'."
            )


class _CardParser(Parser):
    """Reads a condition that may speak of one card of the play."""

    is_of_cards = True
    statement_words = tuple(name for name in SCRIPT_STATEMENTS if name not in CARD_WORDS)

    def definition(self) -> None:
        if self.words.next.key == "trick":  # It is reserved, but whoever typed this meant ==.
            self.words.refuse(self.words.after_next, "To compare, use ==")
        super().definition()
