"""Who dealt, what was bid, and with what result: the tags and the auction, reconciled."""

import re
from dataclasses import dataclass, replace

import numpy as np

from pbntools.bridge.calls import Calls
from pbntools.bridge.contracts import CONTRACTS, DENOMINATION, LEVEL, PASSED_OUT, total_tricks
from pbntools.bridge.play import TRICKS
from pbntools.bridge.seats import NORTH_SOUTH, SEATS, seated, side
from pbntools.core.schema import MISSEATED, MODEL, RECORDED
from pbntools.formats.pbn import seating, values
from pbntools.formats.pbn.auctions import read_auctions
from pbntools.formats.pbn.games import Games
from pbntools.formats.pbn.spans import Ints, Mask
from pbntools.formats.pbn.tags import ORIGIN, SUSPECT
from pbntools.formats.pbn.values import (
    AGAINST_THE_CONTRACT,
    BY_NORTH_SOUTH,
    UNKNOWN,
    Values,
    read_values,
)

ORIGINS = (RECORDED, MODEL)
_CARD = re.compile(rb"[SHDC](?:[2-9TJQKA]|10)", re.IGNORECASE)
# The comment by which Deal's `gibpar` layout gives itself away.
_PAR_LAYOUT = re.compile(rb"north makes \d+ tricks in clubs\s+north makes \d+ tricks in diamonds")


@dataclass(frozen=True)
class GameBidding:
    """Each game's auction and result, as indexes into `SEATS` and the like. -1 is unknown."""

    calls: Calls
    origin: Ints
    dealer: Ints
    opener: Ints
    contract: Ints
    declarer: Ints
    tricks: Ints
    no_result: Mask  # Whether the tags are silent about the tricks.
    made_up: Mask  # By a generator, from all four hands.
    annotated: Mask  # A usable auction whose section says more than its calls.
    unused: dict[str, Mask]  # By tag name: where the columns do not hold all of its value.


def read_bidding(games: Games) -> GameBidding:
    dealer_tag = read_values(games, "Dealer", values.seat, "a seat").code
    contract_tag, declarer_tag, result_tag = _result_tags(games)
    origin_tag = read_values(games, ORIGIN, _origin, "model or recorded").code

    _prefer_an_auction_with_calls(games)
    tags = games.first("Auction")
    starts = games.text_start[tags]
    made_up = _made_up(games) & (origin_tag != ORIGINS.index(MODEL))
    ends = np.where((tags < 0) | made_up, starts, games.text_end[tags])
    auctions = read_auctions(games.bare, starts, ends)
    for game, kind, message in auctions.faults:
        games.flag(game, "Auction", kind, message)
    outcomes, usable = auctions.outcomes, auctions.usable

    first_seat = read_values(games, "Auction", values.seat, "a seat").code
    caller = np.where(usable, seated(first_seat, auctions.skipped), UNKNOWN)
    dealer = _dealer(games, dealer_tag, caller, outcomes.declarer, declarer_tag.code)

    finished = outcomes.end > 0
    contract = np.where(finished, outcomes.contract, contract_tag)
    declarer = np.where(
        finished & (dealer >= 0), seated(dealer, outcomes.declarer), declarer_tag.code
    )
    declarer[contract == PASSED_OUT] = UNKNOWN

    other_contract = (contract_tag >= 0) & (contract_tag != contract)
    other_declarer = (declarer_tag.code >= 0) & (declarer >= 0) & (declarer_tag.code != declarer)
    other_side = other_declarer & (side(declarer_tag.code) != side(declarer))
    # Tricks taken by the other side, or with other trumps, are not this contract's.
    foreign = other_side | (other_contract & (DENOMINATION[contract_tag] != DENOMINATION[contract]))
    results = _totals(games, result_tag, np.where(contract_tag >= 0, contract_tag, contract))
    tricks = _tricks(results, declarer)
    tricks[_counts_so_far(games, result_tag.code)] = UNKNOWN
    set_aside = foreign & (tricks >= 0)
    tricks[foreign | (contract == PASSED_OUT)] = UNKNOWN

    swapped = declarer_tag.irregular & ~other_side  # Dummy played the hand, and the tag says so.
    for name, rows, names, tagged, found in (
        ("Contract", other_contract, CONTRACTS, contract_tag, contract),
        ("Declarer", other_declarer & ~swapped, SEATS, declarer_tag.code, declarer),
    ):
        for game in np.flatnonzero(rows).tolist():
            message = (
                f"The {name} tag says {names[tagged[game]]}, but the auction gives "
                f"{names[found[game]]}, which was used."
            )
            if set_aside[game]:
                message += " The Result was not."
            games.flag(game, name, f"{name.lower()}-mismatch", message)

    doubtful = seating.in_doubtful_files(games.piece, other_declarer & ~swapped)
    if SUSPECT in games.names:
        doubtful |= games.values(SUSPECT).eq_missing(MISSEATED).to_numpy()
    for game in np.flatnonzero(doubtful & usable).tolist():
        games.flag(game, "Auction", MISSEATED, seating.MESSAGE)

    for column in (contract, declarer, tricks):
        column[made_up] = UNKNOWN
    for game in np.flatnonzero(made_up).tolist():
        message = "Deal made up this auction and contract from all four hands. They were not used."
        games.flag(game, "Auction", "par-auction", message)
    origin = np.where(usable, np.maximum(origin_tag, ORIGINS.index(RECORDED)), UNKNOWN)
    return GameBidding(
        calls=auctions.calls,
        origin=origin,
        dealer=dealer,
        opener=seated(dealer, outcomes.opener),
        contract=contract,
        declarer=declarer,
        tricks=tricks,
        no_result=(result_tag.code < 0) & ~result_tag.bad & ~foreign,
        made_up=made_up,
        annotated=usable & ~auctions.plain,
        unused={
            "Dealer": (dealer < 0) | ((dealer_tag >= 0) & (dealer_tag != dealer)),
            "Auction": ~usable | ((caller >= 0) & (caller != dealer)),
            "Contract": (contract < 0) | other_contract,
            "Declarer": (declarer < 0) | other_declarer | declarer_tag.irregular,
            "Result": (tricks < 0) | result_tag.irregular,
            ORIGIN: (origin < 0) | (origin_tag < 0),
        },
    )


def _result_tags(games: Games) -> tuple[Ints, Values, Values]:
    """Return the contract, declarer and result. Contract or Result may give all, as `4SN+1`."""
    contract = read_values(games, "Contract", values.contract, "a contract")
    declarer = read_values(games, "Declarer", values.seat, "a seat")
    result = read_values(games, "Result", values.result, "a number of tricks")
    codes = np.stack([contract.code, declarer.code, result.code])
    is_free = ~np.stack([contract.bad, declarer.bad, result.bad])
    for tag in (contract, result):
        codes = np.where(is_free & (codes < 0), tag.outcomes(), codes)
    return codes[0], replace(declarer, code=codes[1]), replace(result, code=codes[2])


def _totals(games: Games, results: Values, contracts: Ints) -> Ints:
    """Return the results, with those such as `=` and `-2` turned into declarer's tricks."""
    overtricks = results.code - AGAINST_THE_CONTRACT
    relative = np.abs(overtricks) <= TRICKS
    if not relative.any():
        return results.code
    totals = total_tricks(LEVEL[contracts], overtricks)  # type: ignore[type-var]
    possible = (contracts > PASSED_OUT) & (totals >= 0) & (totals <= TRICKS)
    for game in np.flatnonzero(relative & ~possible & (contracts > PASSED_OUT)).tolist():
        said, contract = results.texts[results.which[game]], CONTRACTS[contracts[game]]
        message = f'The Result tag says "{said}", which cannot happen in {contract}.'
        games.flag(game, "Result", "bad-value", message)
    return np.where(relative, np.where(possible, totals, UNKNOWN), results.code)


def _origin(text: str) -> int:
    return ORIGINS.index(text.lower()) if text.lower() in ORIGINS else UNKNOWN - bool(text)


def _tricks(result: Ints, declarer: Ints) -> Ints:
    north_south = result - BY_NORTH_SOUTH
    declarers = np.where(side(declarer) == NORTH_SOUTH, north_south, TRICKS - north_south)
    return np.where(north_south < 0, result, np.where(declarer < 0, UNKNOWN, declarers))


def _counts_so_far(games: Games, result: Ints) -> list[int]:
    """Return the games whose Result, such as `NS 5`, may count only an unfinished play."""
    partial = []
    plays, results = games.first("Play"), games.first("Result")
    for game in np.flatnonzero((result >= BY_NORTH_SOUTH) & (plays >= 0)).tolist():
        counts = [int(count) for count in re.findall(rb"[0-9]+", games.value(results[game]))]
        cards = len(_CARD.findall(games.section(plays[game])))
        if sum(counts) <= cards // 4 < TRICKS:
            partial.append(game)
    return partial


def _dealer(games: Games, tagged: Ints, caller: Ints, to_declarer: Ints, declarer: Ints) -> Ints:
    """Return who made the first call, unless the Dealer and Declarer tags both say otherwise."""
    conflict = (tagged >= 0) & (caller >= 0) & (tagged != caller)
    outvoted = conflict & (to_declarer >= 0) & (seated(tagged, to_declarer) == declarer)
    dealer = np.where((caller < 0) | outvoted, tagged, caller)
    for game in np.flatnonzero(conflict).tolist():
        message = (
            f"The Dealer tag says {SEATS[tagged[game]]}, but the auction starts with "
            f"{SEATS[caller[game]]}. The calls were seated from {SEATS[dealer[game]]}."
        )
        games.flag(game, "Dealer", "dealer-mismatch", message)
    return dealer


def _prefer_an_auction_with_calls(games: Games) -> None:
    """Pass over an empty Auction section, which some transcribers left ahead of the real one."""
    firsts = games.first("Auction")
    tags = np.flatnonzero(games.is_named("Auction"))
    for tag in tags[tags != firsts[games.game[tags]]].tolist():
        if not games.section(firsts[games.game[tag]]).strip() and games.section(tag).strip():
            firsts[games.game[tag]] = tag


def _made_up(games: Games) -> Mask:
    made_up = np.zeros(len(games), dtype=bool)
    data = games.raw.data
    found = [s for s, e in games.comments if e - s > 400 and _PAR_LAYOUT.search(data, s, e)]
    holders = games.game_at(np.array(found, dtype=np.int64))
    made_up[holders[holders >= 0]] = True
    return made_up
