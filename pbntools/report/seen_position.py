"""A position set as a problem: what its player could see, and afterwards the whole deal."""

from pbntools.board.board import Auction, Board, Position
from pbntools.bridge.cards import CARD_NAMES
from pbntools.bridge.contracts import NO_CONTRACT, PASSED_OUT
from pbntools.bridge.seats import seat_name, side
from pbntools.core.words import counted, listed
from pbntools.report.diagram import auction_table, contract_text, diagram, play_table, setting
from pbntools.report.document import Beside, Block, Diagram, Paragraph, Table
from pbntools.report.wording import alert_text, card_text


def alerted_auction(auction: Auction) -> Table:
    return auction_table(auction, {turn + 1: alert_text(text) for turn, text in auction.alerts})


def as_seen(position: Position) -> list[Block]:
    """Return the hands in view beside the calls, then the tricks so far, and whose turn it is."""
    auction = position.auction
    facts = setting(auction.dealer, position.vulnerability)
    if auction.contract > PASSED_OUT:
        facts.append(contract_text(auction.contract, auction.declarer))
    has_calls = auction.calls or auction.contract == NO_CONTRACT
    shown: list[Block] = [diagram(position.given, facts, played=position.played)]
    shown += [alerted_auction(auction)] if has_calls else []
    tricks = [play_table(position.tricks)] if len(position.played) > 3 else []
    return [Beside(shown), *tricks, Paragraph(_turn(position))]


def _turn(position: Position) -> str:
    auction, name = position.auction, seat_name(position.seat)
    if auction.contract == NO_CONTRACT:
        return f"{name} is to call."
    if not position.played:
        return f"{name} is to lead."
    state, said = position.state, []
    if finished := len(position.played) // 4:
        won = int(state.declarers_tricks[0])
        is_declaring = side(position.seat) == side(auction.declarer)
        whose, count = ("Declarer", won) if is_declaring else ("The defence", finished - won)
        said.append(f"{whose} has won {count} of {counted(finished, 'trick')}.")
    if trick := position.play[4 * finished :]:
        cards = [f"{seat_name(each.seat)}'s {card_text(CARD_NAMES[each.card])}" for each in trick]
        said.append(f"On the table: {listed(cards)}.")
    hand = " from dummy" if state.to_play[0] == auction.dummy else ""
    return " ".join([*said, f"{name} is to {'play' if trick else 'lead'}{hand}."])


def whole_deal(board: Board, position: Position) -> Diagram:
    return diagram(board.given, ["The whole deal"], played=position.played)
