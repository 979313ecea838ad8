"""A plain loop over endplay's boards, which says of each card all that our words can."""

import pbntools

HONOURS = "AKQJT"


def name(card):
    return "SHDC"[card.suit] + card.rank.abbr


def rank(card):
    return "23456789TJQKA".index(card.rank.abbr) + 2


def beats(card, best, trumps):
    return rank(card) > rank(best) if card.suit == best.suit else card.suit == trumps


def cards_of(records):
    """Return a dictionary for each card of some records that have a deal and a sound play."""
    return [
        row | {"record": record}
        for record, board in enumerate(pbntools.to_endplay(records))
        for row in _cards(board)
    ]


def _cards(board):
    if not board.play:
        return []
    deal, dealt, rows = board.deal.copy(), board.deal, []
    declarer, trumps = board.contract.declarer, board.contract.denom
    roles = {declarer: "declarer", declarer.lho: "leader"}
    roles |= {declarer.partner: "dummy", declarer.rho: "third"}
    for number, card in enumerate(board.play):
        seat, trick, legal = deal.curplayer, list(deal.curtrick), list(deal.legal_moves())
        best = None
        for earlier in trick:
            best = earlier if best is None or beats(earlier, best, trumps) else best
        led = trick[0] if trick else card
        held, left, opposite = (
            [c for c in hand if c.suit == card.suit]
            for hand in (dealt[seat], deal[seat], deal[seat.partner])
        )
        off_suit = "ruff" if card.suit == trumps else "discard"
        higher = [c for c in legal if best and c.suit == best.suit and rank(c) > rank(best)]
        rows.append(
            {
                "number": number + 1,
                "trick": number // 4 + 1,
                "turn": len(trick) + 1,
                "seat": seat.abbr,
                "role": roles[seat],
                "card": name(card),
                "action": "lead" if not trick else "follow" if card.suit == led.suit else off_suit,
                "won": None,
                "is_notrump": trumps.name == "nt",
                "is_trump": card.suit == trumps,
                "rank": rank(card),
                "led": name(led),
                "led_rank": rank(led),
                "led_from": roles[deal.first],
                "winning_rank": best and rank(best),
                "partner_is_winning": best and len(trick) - trick.index(best) == 2,
                "holding": "".join(c.rank.abbr if c.rank.abbr in HONOURS else "x" for c in held),
                "length": len(held),
                "length_left": len(left),
                "partners_left": len(opposite),
                "dummys_length": len(dealt[declarer.partner][card.suit]),
                "place": 1 + sum(rank(c) > rank(card) for c in held),
                "place_left": 1 + sum(rank(c) > rank(card) for c in left),
                "forced": len(legal) == 1,
                "covers": card in higher,
                "could_cover": bool(higher),
                "could_win": bool(best) and any(beats(c, best, trumps) for c in legal),
                "hcp": sum(max(rank(c) - 10, 0) for c in dealt[seat]),
            }
        )
        deal.play(card)
        if len(trick) == 3:  # endplay now says who leads next.
            for row in rows[-4:]:
                row["won"] = row["seat"] == deal.first.abbr
    return rows


def costs_of(records):
    """Return, for each record, declarer's tricks before the lead and after each card."""
    from endplay.dds import analyse_play

    traces = []
    for board in pbntools.to_endplay(records):
        tricks = list(analyse_play(board.deal, board.play))
        # It stops before the last trick, in which nobody has a choice.
        traces.append(tricks + tricks[-1:] * (len(board.play) + 1 - len(tricks)))
    return traces
