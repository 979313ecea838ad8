"""Calls, contracts and played cards, as people type them."""

import re

import numpy as np

from pbntools.bridge.auction import AFTER, IS_LEGAL, IS_OVER, STANDING_BID, START
from pbntools.bridge.calls import CALLS, DOUBLE, FIRST_BID, PASS, REDOUBLE
from pbntools.bridge.cards import CARDS, RANKS
from pbntools.bridge.contracts import CONTRACTS
from pbntools.bridge.seats import clockwise, seat_name
from pbntools.core.errors import UsageError
from pbntools.core.notes import warn
from pbntools.formats.pbn.auctions import ALL_PASS, ANNOTATION, parts
from pbntools.query.typed_names import contract_in

# Suit symbols may be hollow, or carry the invisible mark that makes them emoji.
_GLYPHS = str.maketrans("♠♥♦♣♤♡♢♧–—−‐×", "SHDCSHDC----X", "\ufe0e\ufe0f\u200b")
_BETWEEN = r"[\s,;:/|()\[\].>-]+"
_EVERY_CALL = "Give every call from the dealer on, passes included."
_CARD = rf"[SHDC][{RANKS}]"
_CARD_TURNED = rf"[{RANKS}][SHDC]"


def plain(text: str) -> str:
    """Return the text in capitals, with letters for suits and T for a ten."""
    return text.translate(_GLYPHS).upper().replace("10", "T")


def typed_calls(text: str, dealer: int, earlier: tuple[int, ...] = ()) -> tuple[int, ...]:
    """Return the `earlier` calls followed by those of the text, which must be legal."""
    calls, state = list(earlier), START
    for call in earlier:
        state = AFTER[state, call]
    written = re.sub(r"\b(?:ALL[\s-]*PASS|PPP|END)\b", "AP", plain(text))
    written = re.sub(r"(?<=\b[1-7]) (?=(?:NT?|[SHDC])\b)", "", written)
    written = re.sub(r"\b(?:NO ?BID|NB|NO)\b", "P", written).strip()
    written = re.sub(r"\b(R?DBL)E\b", r"\1", written)
    _refuse_dashes_for_passes(written)
    for word in re.split(_BETWEEN, written):
        for code, spelling in parts(word.encode(errors="replace")):
            if code == ALL_PASS:
                while not IS_OVER[state]:
                    calls.append(PASS)
                    state = AFTER[state, PASS]
            elif code < ALL_PASS:
                if not IS_LEGAL[state, code]:
                    cure = "Choose another." if earlier else _EVERY_CALL
                    raise _illegal(code, state, clockwise(dealer, len(calls)), len(calls), cure)
                calls.append(code)
                state = AFTER[state, code]
            elif code != ANNOTATION:
                raise UsageError(
                    f'{spelling!r:.20} is not a call. Write them as in "1NT P 2C X 2S AP".'
                )
    bids = sum(call >= FIRST_BID for call in calls)
    if not earlier and "-" in written and bids > 1:
        _warn_if_one_sided(calls)
    return tuple(calls)


def _refuse_dashes_for_passes(written: str) -> None:
    """Refuse a dash unless it must be a separator, since some books print a pass as one."""
    between_all = all(len(call.split()) == 1 for call in re.split(r"\s-\s", written))
    if re.search(r"^-|-$|-\s*-", written) or (re.search(r"\s-\s", written) and not between_all):
        raise UsageError("A dash in the calls may or may not be a pass. Write P for each pass.")


def _illegal(call: int, state: int, seat: int, turn: int, cure: str) -> UsageError:
    if IS_OVER[state]:
        cause = "the auction is over"
    elif call == DOUBLE:
        cause = "there is no undoubled bid of the opponents' to double"
    elif call == REDOUBLE:
        cause = "there is no double of the opponents' to redouble"
    else:
        cause = f"it does not outrank {CALLS[STANDING_BID[state]]}"
    return UsageError(
        f"Call {turn + 1}, {seat_name(seat)}'s {CALLS[call]}, is illegal: {cause}. " + cure
    )


def _warn_if_one_sided(calls: list[int]) -> None:
    """Warn of calls that seem to leave out silent opponents, as writers do: `1H-2H-4H`."""
    bids = np.flatnonzero(np.array(calls) >= FIRST_BID)
    if PASS not in calls[bids[0] : bids[-1]]:
        warn(
            "The calls are read round the table, so both sides are bidding here. "
            'If the opponents were silent, write their passes: "1H P 2H P 4H AP".'
        )


def typed_contract(text: str) -> tuple[int, int]:
    """Read a contract and its declarer, such as `4S:S` or `3NT by North`."""
    if not (found := contract_in(text)) or found.declarer is None:
        raise UsageError(
            f"{text!r:.30} is not a contract and its declarer. Write it as 4S:S or 3NTX by North."
        )
    return CONTRACTS.index(found.name), found.declarer


def typed_cards(text: str) -> list[int]:
    """Read a list of cards, each with its suit first or last."""
    cards = []
    joined = re.sub(rf"\b([SHDC]) (?=[{RANKS}]\b)", r"\1", plain(text))
    for word in filter(None, re.split(_BETWEEN, joined)):
        if re.fullmatch(f"(?:{_CARD})+", word):
            cards += [CARDS[card] for card in re.findall(_CARD, word)]
        elif re.fullmatch(f"(?:{_CARD_TURNED})+", word):
            cards += [CARDS[card[::-1]] for card in re.findall(_CARD_TURNED, word)]
        else:
            raise UsageError(
                f"{word!r:.20} in the play is not a card. Give each its suit and rank: "
                '"H9 H5 HQ HK".'
            )
    return cards
