"""The table of options. Flags, keywords, the explorer's fields and printed commands come from it.

Options that travel together are the fields of a `TypedDict`, which a function takes whole as
`**filters: Unpack[Filters]`. Any other is a row of `SINGLE_OPTIONS`, and each function that takes
it names it as a keyword. `option.py` explains the parts of a row.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, TypedDict

from pbntools.core.arguments import Years, opening_seat
from pbntools.core.output import PathLike
from pbntools.options.option import Option

if TYPE_CHECKING:
    import polars as pl

_COUNTING = "splits results cards show auctions fairness train table event openings"
_FILTERING = f"{_COUNTING} convert bid play solve"
_ABOUT_A_DEAL = "locate lead advise compare suit simulate"
_WITH_POSITION = f"{_ABOUT_A_DEAL} event"
_WITH_CALLS = f"{_WITH_POSITION} explain"
_WITH_PLAY = "locate suit simulate event"
_WITH_MODEL = f"{_WITH_POSITION} bid lesson"
_READING = f"{_FILTERING} {_ABOUT_A_DEAL} explain rank review check serve"

_SEAT = "N|E|S|W"
_SEAT_LABELS = {"N": "North", "E": "East", "S": "South", "W": "West"}
_AGGRESSION = (
    "How readily the opponents act: 0 is the experts as recorded, each step up multiplies their "
    "odds by 2.7, below 0 is timid, and 'never' makes them always pass."
)
_MODEL = "A model made by 'pbntools train', in place of the one that comes with pbntools."
_SYSTEM_LABELS = {
    "standard": "Standard American",
    "two-over-one": "Two over one",
    "acol": "Acol",
    "precision": "Precision",
    "any": "Any in the field",
}
_AUCTION_FLAGS = ("-a", "--auction")

Texts = str | Sequence[str] | None

# Each row is laid out by hand: what `--help` shows comes first, and then the rest.
# fmt: off


class Filters(TypedDict, total=False):
    """The options that narrow the records. One that is absent or None lets all through."""

    where: Annotated["str | pl.Expr | None", Option(
        f"{_FILTERING} {_ABOUT_A_DEAL} lesson",
        'Only deals that fit, such as "hcp(opener) >= 15".', "CONDITION",
        label="Condition", example="hcp(opener) >= 15", phrase="where {}",
    )]
    vulnerable: Annotated[str | None, Option(
        f"{_FILTERING} {_ABOUT_A_DEAL} explain",
        "The vulnerability. 'We' are the side of the pattern or of the first hand, or else "
        "North-South.",
        choices=("none", "we", "they", "both", "NS", "EW", "all"), has_other_spellings=True,
        phrase="with {} vulnerable",
        label="Vulnerable", example="Any",
        choice_labels={"none": "Nobody", "we": "We are", "they": "They are", "both": "Both sides"},
    )]
    position: Annotated[int | None, Option(
        f"{_FILTERING} simulate suit",
        "Only auctions opened in this seat, the dealer's being 1.", "1-4",
        read=opening_seat, phrase="opened in seat {}",
        keeps=lambda fact, seat: fact("position") == seat,
        label="Opened in", example="Any seat",
        choice_labels={"1": "1st seat", "2": "2nd seat", "3": "3rd seat", "4": "4th seat"},
    )]
    year: Annotated[int | str | None, Option(
        f"{_FILTERING} suit", "Only this year, or a span: 2010-2015.", "YEAR",
        read=Years.checked, phrase="played in {}",
        keeps=lambda fact, years: fact("year").is_between(years.first, years.last),
        label="Year", example="2010-2015",
    )]
    player: Annotated[str | None, Option(
        f"{_FILTERING} suit", "Only tables where a name has these words, in any order.", "NAME",
        label="Player", example="Any", phrase="at the table of {}",
    )]
    keep_suspect: Annotated[bool, Option(
        f"{_COUNTING} suit",
        "Also count placeholder deals, and auctions that may be in the wrong seats.",
        takes="nothing", default=False, label="Count suspect records",
    )]


class TypedPositionOptions(TypedDict, total=False):
    """The options that give a position as its player would tell it."""

    hand: Annotated[Texts, Option(
        _WITH_CALLS,
        'A whole hand as dealt: "south AJ965.K4.A83.Q72". Repeatable; give your own first.', "HAND",
        repeats=True,
    )]
    dealer: Annotated[str | None, Option(
        _WITH_CALLS, "Who made the first call.", _SEAT,
        label="Dealer", example="Unknown", choice_labels=_SEAT_LABELS,
    )]
    calls: Annotated[Texts, Option(
        _WITH_CALLS, 'Every call from the dealer on, finished or not: "2H 2S P 4S AP".', "CALLS",
        label="Calls", example="2H 2S P 4S AP",
    )]
    contract: Annotated[str | None, Option(
        _WITH_CALLS, "A contract and its declarer, in place of the calls.", "4S:S",
        label="Just the contract", example="4S:S",
    )]
    play: Annotated[Texts, Option(
        _WITH_CALLS, 'The cards in the order played: "H9 H5 HQ HK".', "CARDS",
        label="Cards played", example="H9 H3 HT HK",
    )]


class RecordedPositionOptions(TypedDict, total=False):
    """The options that take a position from a record."""

    board: Annotated[int | str | None, Option(
        _WITH_CALLS, "Take the position from this board of the SOURCE.", "B",
    )]
    record: Annotated[int | None, Option(
        _WITH_CALLS, "Which of the records to take, if several are left.", "N", "whole number",
        least=1,
    )]
    seat: Annotated[str | None, Option(
        _WITH_CALLS, "Whose view of that record to take.", _SEAT,
        label="My seat", example="Any given", choice_labels=_SEAT_LABELS,
    )]
    at_call: Annotated[int | None, Option(
        _WITH_CALLS, "Go back into its auction: how many calls have been made, passes included.",
        "N", "whole number", least=0,
    )]
    after: Annotated[int | None, Option(
        _WITH_CALLS,
        "How many of its cards have been played. With 1, the lead and dummy are seen.",
        "N", "whole number", least=0, most=52,
    )]


class PositionOptions(TypedPositionOptions, RecordedPositionOptions, total=False):
    """The options that say what a player knows."""


class SystemOptions(TypedDict, total=False):
    """The options that say which model bids, and by what system."""

    system: Annotated[PathLike, Option(
        f"{_WITH_MODEL} splits play review explain",
        "standard, two-over-one, acol, precision, or the file of a convention card. natural (the "
        "default): five-card majors, a strong notrump and weak twos. any: the whole field.",
        "NAME|FILE", default="natural",
        choices=("natural", *_SYSTEM_LABELS), has_other_spellings=True,
        label="System", example="Natural", choice_labels=_SYSTEM_LABELS,
    )]
    opponents: Annotated[PathLike | None, Option(
        f"{_WITH_MODEL} splits play review explain",
        "The other side's system, if it is not the same.", "NAME|FILE",
        label="Opponents' system", example="The same",
        choice_labels={"natural": "Natural"} | _SYSTEM_LABELS,
    )]
    model: Annotated[PathLike | None, Option(
        f"{_WITH_MODEL} splits play review explain serve", _MODEL, "MODEL", "file",
        label="Model", example="The usual one",
    )]


class ModelOptions(SystemOptions, total=False):
    """The options of the bidding model."""

    aggression: Annotated[float | str, Option(
        f"{_WITH_MODEL} explain", _AGGRESSION, "A|never", "number",
        choices=("never",), default=0.0,
        label="Aggression", example="As experts",
        choice_labels={"never": "Silent opponents", "-1": "Timid", "1": "Bold", "2": "Very bold"},
    )]


class MeaningOptions(TypedDict, total=False):
    """The options that say what single calls of one auction mean."""

    means: Annotated[Texts, Option(
        _WITH_CALLS,
        'What one call of this auction means: "2D: 6 D; 5-10 HCP". It outranks any card. '
        "Repeatable.",
        "CALL:MEANING", repeats=True, label="A call means", example="2D: 6 D; 5-10 HCP",
    )]


class DealOptions(PositionOptions, ModelOptions, MeaningOptions, total=False):
    """The options of a question about the user's own deal."""


class SignalOptions(TypedDict, total=False):
    """The options of the model of play."""

    signals: Annotated[str, Option(
        f"{_WITH_PLAY} advise play review",
        "The defenders' carding. standard: high encourages or shows an even number. reverse: low "
        "does. any (the default): either, as in the field.",
        choices=("standard", "reverse", "any"), default="any",
        label="Signals", example="Unknown",
        choice_labels={"standard": "Standard", "reverse": "Reverse"},
    )]


class InferenceOptions(SignalOptions, total=False):
    """The options of a question in which the play may be read or not."""

    infer: Annotated[bool | None, Option(
        _WITH_PLAY,
        "Whether the players' choices of card are evidence, by experts' habits. They are with "
        "calls, and not with a bare contract, unless you say otherwise.",
        takes="nothing", flags=("--infer/--no-infer",),
        label="Read the choice of cards", example="If there are calls",
        choice_labels={"True": "Yes", "False": "No"},
    )]


class PlayedDealOptions(DealOptions, InferenceOptions, total=False):
    """The options of such a question, if it may come after some of the play."""


class ReadOptions(TypedDict, total=False):
    """The options that say how to read the sources."""

    encoding: Annotated[str | None, Option(
        f"{_READING} dealer lesson", "The files' encoding, such as cp1250.", "NAME",
    )]
    score_tables: Annotated[bool, Option(
        _READING, "Make each row of a ScoreTable a record.", takes="nothing", default=False,
    )]
    max_record_mb: Annotated[float, Option(
        _READING, "The largest record. Default: 1.", "N", "number",
    )]
    max_depth: Annotated[int, Option(
        _READING, "How deep archives may nest. Default: 4.", "N", "whole number",
    )]
    max_expansion: Annotated[float, Option(
        _READING, "How many times its packed size a member past 100 MB may be. Default: 1000.",
        "N", "number",
    )]


# `--help` lists these first and in this order. A keyword has a second row only where some command
# takes another kind of value for it.
SINGLE_OPTIONS: list[tuple[str, Option]] = [
    ("auction", Option(
        "auctions cards show convert play solve simulate lesson event suit",
        {
            "auctions": 'Only auctions that fit. End it in ... for our next calls, as in '
            '"1NT-...", or in (...) for anyone\'s.',
            "cards show convert play solve event":
            "Only records with this auction, such as 1M-2M-4M.",
            "suit": "With --records: only records with this auction.",
            "simulate": "Deals that the bidding model bids like this, with their auctions.",
            "lesson": "In place of a script: deals that the bidding model bids like this.",
        },
        "PATTERN", flags=_AUCTION_FLAGS, label="Auction", example="1H-(X)-2H-(...)",
    )),
    ("auctions", Option(
        "splits results",
        {
            "splits": 'An auction such as 1H-2H-4H, 1M-2M-4M or "1NT-...", or one of the words '
            "uncontested, contested, all and random. Repeat it for more.",
            "results": "Only records with this auction. Repeat it for more.",
        },
        "PATTERN", flags=_AUCTION_FLAGS, repeats=True,
    )),
    ("n", Option(
        f"{_WITH_POSITION} show lesson",
        {
            "locate suit": "How many deals to weigh. By default, enough for narrow intervals.",
            "lead advise compare": "How many deals to solve. By default, until it is clear which "
            "choice is best.",
            "event": "How many deals to simulate, if the answer cannot be exact. The default is a "
            "million, or 10,000 with calls or play.",
            "simulate": "How many deals.",
            "show": "The most records to show. By default, 500.",
            "lesson": "How many boards. By default the script's produce, or 16.",
        },
        "N", "whole number", flags=("-n",), least=1, required_by="simulate", label="Deals",
    )),
    # Counting records.
    ("missing", Option(
        "splits",
        "How many cards of a suit the defenders hold: 6 unless given. Repeat it for more.",
        "N", "whole number", least=1, most=13, repeats=True,
    )),
    ("by", Option(
        "splits", "Compare groups. Repeat it to cross them.", repeats=True,
        choices=("source", "file", "event", "year", "vulnerable", "position"),
    )),
    ("by", Option(
        "results cards show",
        {
            "results": "contract, level, strain, declarer, lead, lead-suit, lead-kind, board, "
            "player, pair, source, file, event, year, vulnerable, position, or a number such "
            'as "hcp(declarer)". Repeatable.',
            "cards": "trick, turn, seat, role, side, action, suit, card, rank, led, winning, "
            'holding, left, a key of results, or a number such as "length(left)". Repeatable.',
            "show": "With --group: a key of results, cards or splits. With --combination: use, "
            "layout, ending, lead, start or line.",
        },
        "KEY", repeats=True,
    )),
    ("mean", Option(
        "results cards", "Average this number too. Repeatable.", "EXPRESSION", repeats=True,
    )),
    ("group", Option("show", "Only this row of that key.", "LABEL", repeats=True)),
    ("board", Option(
        "show cards review", "Only this board, or these: 1-8.", "B", label="Board", example="Any",
    )),
    ("split", Option(
        "show",
        "Only those in this column of splits: 4-2 is LHO's four, and 6 is any split of six.", "L-R",
        label="Split, LHO first", example="Any",
    )),
    ("suit", Option(
        "show", "With --split: this row. By default, the side suits.", "LABEL",
        label="In the suit", example="Side suits",
    )),
    ("relative_to", Option(
        "splits show", "Whose left LHO is on: our first bidder's (the default) or declarer's.",
        choices=("bidder", "declarer"),
    )),
    ("played", Option(
        "show", "Only records with a result.", takes="nothing", label="Only with a result",
    )),
    ("with_play", Option(
        "show", "Only records that cards counts, with a key such as player read as there.",
        takes="nothing",
    )),
    ("combination", Option(
        "show", 'Only records where declarer and dummy hold these, in any suit: "AKJxx xxxx".',
        "HOLDINGS",
    )),
    ("we_declare", Option(
        "show", "Only whole deals on which the pattern's side declares.", takes="nothing",
        label="Only where our side declares",
    )),
    ("seat", Option(
        "splits table openings",
        {
            "splits": "Whose left it is under random: South's unless given.",
            "table": "Look only at this seat's hands, or its side's.",
            "openings": "The seat that is 'I' in the sources. By default, South.",
        },
        _SEAT,
    )),
    ("top", Option(
        "auctions",
        "Only the N commonest. Otherwise a table shows 25 auctions and a data file has them all.",
        "N", "whole number", least=1,
    )),
    ("depth", Option(
        "auctions", "How many calls to look ahead: 1, or many for the tree of an HTML page.",
        "N", "whole number", least=1,
    )),
    ("repeats", Option(
        "fairness", "List the repeated deals instead.", takes="nothing",
        label="List the repeated deals",
    )),
    ("simulate", Option(
        "splits", "Add N of the bidding model's deals for each auction. Then no source is needed.",
        "N", "whole number", least=1,
    )),
    ("aggression", Option(
        "splits", f"{_AGGRESSION} Repeat it to compare.", "A|never", "number",
        choices=("never",), repeats=True,
    )),
    # Reviewing.
    ("player", Option(
        "review", 'Whose boards: a name with these words, or a pair, as in "Lee & Ash".', "NAME",
    )),
    ("seat", Option(
        "review", "Whose boards, where there are no names. With all, everybody's.",
        f"{_SEAT}|NS|EW|all",
    )),
    ("quick", Option(
        "review", "Only the scorecard and double dummy, with no verdicts.", takes="nothing",
    )),
    ("quiz", Option(
        "review lesson",
        {
            "review": "Give the errors as a quiz to print, with the answers apart.",
            "lesson": "Give the boards as a quiz to print, with the answers apart.",
        },
        takes="nothing",
    )),
    ("ask", Option(
        "lesson", "What the quiz asks: the key hand's last bid (the default), or the opening lead.",
        choices=("call", "lead"),
    )),
    ("save_errors", Option(
        "review", "Write the errors as boards for a lesson, to a file such as errors.pbn.",
        "FILE", "file",
    )),
    # Ranking.
    ("scoring", Option(
        "rank", "The method. By default, the file's own.",
        choices=("matchpoints", "butler", "cross-imps", "teams"),
    )),
    ("pair", Option(
        "rank review",
        {
            "rank": "Give this pair's scorecard: its number, such as 7 or 7NS, or some of a name.",
            "review": "A club game's pair: its number, such as 7 or 7NS, or some of a name.",
        },
        "PAIR",
    )),
    ("winners", Option(
        "rank", "1 for one ranking, or 2 for one in each direction.", "1|2", "whole number",
        least=1, most=2,
    )),
    ("sections", Option(
        "rank", "Score the sections as one field, or each by itself.",
        choices=("together", "apart"),
    )),
    ("short_boards", Option(
        "rank",
        "How to matchpoint a board with fewer results: by Neuberg's formula, with an average for "
        "each missing table, or on its own top.",
        choices=("neuberg", "average", "percentage"),
    )),
    ("averages", Option(
        "rank",
        "fixed: an average plus is 60%. session: it is the pair's own average if that is more.",
        choices=("fixed", "session"),
    )),
    ("drop", Option(
        "rank", "How many scores Butler's datum leaves out at each end.", "N", "whole number",
        least=0,
    )),
    ("by", Option(
        "rank", "With several games: a series of pairs or of players, or each game's ranking.",
        choices=("pair", "player", "game"),
    )),
    ("best", Option(
        "rank", "In a series, count only the best N games of each.", "N", "whole number", least=1,
    )),
    ("solve", Option(
        "rank", "Find par and the makeable contracts. By default, only for a page.",
        takes="nothing", flags=("--solve/--no-solve",),
    )),
    # Odds.
    ("vacant", Option(
        "split suit",
        {
            "split": "LHO's and RHO's vacant places: 13 less the cards known in other suits.",
            "suit": "West's and East's vacant places: 13 less the cards known in other suits.",
        },
        "L R", "two numbers",
    )),
    ("entries", Option(
        "suit",
        "North's and South's entries in other suits, counting any that gives the first lead. In a "
        "position, dummy's and declarer's. By default they are free.",
        "N S", "two numbers", least=0, most=13,
    )),
    ("tricks", Option(
        "suit show",
        {
            "suit": "The tricks that you need from the suit.",
            "show": "With --combination: the tricks by which its lines are told apart.",
        },
        "N", "whole number", least=1, most=13,
        label="Tricks needed", example="Any",
    )),
    ("records", Option(
        "suit", "Show how declarers played the two holdings in these records. Repeatable.",
        "SOURCE", repeats=True,
    )),
    ("use", Option(
        "suit", "With --records: only where the suit was this.",
        choices=("trumps", "side", "notrump"),
    )),
    ("seen", Option(
        "split", "Small cards of this suit that LHO and RHO have played. They still count in N.",
        "L R", "two numbers",
    )),
    ("cards", Option("split", "Name the missing cards, with x for a small one.", "Qxxx")),
    ("explain", Option("split", "Show the working.", takes="nothing")),
    ("given", Option(
        "event", "What is already known about the deal.", "CONDITION",
        label="Given that", example="spades(north) == 5",
    )),
    ("predeal", Option(
        "event simulate",
        'Cards placed first: "south SAQ542, HKJ87" or "south AQ542.KJ87.32.AK". Repeatable.',
        "CARDS", repeats=True, label="Known cards", example="south SAQ542, HKJ87",
    )),
    ("threshold", Option(
        "openings", "The points that open a hand. By default, 13.", "N", "whole number",
    )),
    ("count", Option(
        "openings",
        "Add points for short suits (3, 2, 1: the default), for long ones (1 a card past four), "
        "or none.",
        choices=("shortness", "length", "hcp"),
    )),
    ("chance", Option(
        "luck",
        "The chance each time: 0.7, 70% or 7/10. By default, that a side holds an opening hand.",
        "P", label="Its chance each time", example="70%",
    )),
    # Dealing.
    ("riffles", Option(
        "simulate", "Shuffle as people do: gather the tricks, riffle N times, cut and deal.",
        "N", "whole number",
    )),
    ("produce", Option(
        "dealer", "How many deals to make.", "N", "whole number", flags=("--produce", "-p"),
    )),
    ("generate", Option(
        "dealer", "The most shuffles to allow; 0 for no limit.", "N", "whole number",
        flags=("--generate", "-g"),
    )),
    ("statistics", Option(
        "dealer", "What to give in our formats: the averages and frequencies, or the deals.",
        takes="nothing", flags=("--statistics/--deals",),
    )),
    ("exact", Option("dealer", "Count the averages and frequencies exactly.", takes="nothing")),
    ("first_board", Option(
        "lesson", "The first one's number.", "B", "whole number", label="First board", example="1",
    )),
    ("key_hand", Option("lesson", "Whose hand the lesson is about: usually South's.", _SEAT)),
    ("seat", Option(
        "lesson", "Turn the key hand here, or round the table.", f"{_SEAT}|round",
        label="Turn the key hand to", example="Where it is",
        choice_labels=_SEAT_LABELS | {"round": "Round the table"},
    )),
    ("dealer", Option(
        "lesson", "By default the script's, or else the board's.", f"{_SEAT}|board",
        label="Dealer", example="The script's",
        choice_labels=_SEAT_LABELS | {"board": "By board number"},
    )),
    ("vulnerable", Option(
        "lesson",
        "none, we, they, both, NS, EW or board. By default the script's, or else the board's.",
        "WHO", label="Vulnerable", example="The script's",
        choice_labels={"none": "Nobody", "both": "Both sides", "board": "By board number"},
    )),
    ("contract", Option(
        "lesson solve",
        {
            "lesson": "A script's contract, before the turn.",
            "solve": "A contract and declarer for deals that have none.",
        },
        "4S:S", label="The script's contract", example="4S:S",
    )),
    ("makes", Option(
        "lesson", "Only deals where the contract makes double dummy.", takes="nothing",
        label="Only where the contract makes",
    )),
    ("answers", Option(
        "lesson", "Leave the auction and the contract on the boards.", takes="nothing",
        label="Show the auction and contract",
    )),
    ("title", Option(
        "lesson", "The title of the hand record, which is also the boards' event.", "TEXT",
        label="Title", example="Week 3: raises",
    )),
    ("seed", Option(
        f"{_WITH_MODEL} splits openings train play review",
        "A whole number that makes the random draws repeatable.", "S", "whole number",
        least=0, label="Seed", example="1",
    )),
    ("seed", Option(
        "dealer", "Makes the deals repeatable.", "S", "whole number", flags=("--seed", "-s"),
    )),
    # Playing.
    ("after", Option(
        "play", "How many of each record's cards to keep. With 1, the model plays from its lead.",
        "N", "whole number", least=0, most=52,
    )),
    ("scoring", Option(
        "advise play review",
        {
            "advise play": "What to play for. By default, IMPs.",
            "review": "What to judge by. By default, the game's own scoring.",
        },
        choices=("imps", "matchpoints"),
        label="Scoring", example="IMPs", choice_labels={"matchpoints": "Matchpoints"},
    )),
    # Solving.
    ("table", Option(
        "solve", "Solve all 20 contracts of each deal, and find par.", takes="nothing",
    )),
    ("solve", Option(
        "cards show", "Find what each card cost, double dummy. No play is solved twice.",
        takes="nothing",
    )),
    ("fresh", Option(
        "solve cards",
        {
            "solve": "Solve again, whatever results the sources hold.",
            "cards": "Solve again, whatever has been solved before.",
        },
        takes="nothing",
    )),
    ("checkpoint", Option(
        "solve play cards show review",
        {
            "review": "Keep the verdicts here. By default, in your folder for caches.",
            "solve play": "Keep results here, for later runs too. By default, beside the output "
            "until it is done.",
            "cards show": "Keep the solved plays here. By default, in your folder for caches.",
        },
        "FILE", "file",
    )),
    ("save_deals", Option(
        "lead compare", "Write all the solved deals to a file of records, such as deals.pbn.",
        "FILE", "file",
    )),
    ("cluster", Option(
        "lead advise compare play solve cards show review",
        "Solve on the workers of this Dask scheduler.", "ADDRESS",
    )),
    # Training.
    ("output", Option(
        "train", "The file for the new model, such as club.npz.", "MODEL", "file",
        flags=("-o", "--output"), required_by="train",
    )),
    ("model", Option("train", _MODEL, "MODEL", "file")),
    ("from_scratch", Option(
        "train", "Start from nothing. This needs tens of thousands of auctions.", takes="nothing",
    )),
    ("epochs", Option(
        "train", "Passes over the records. The default suits the way of starting.",
        "N", "whole number", least=1,
    )),
    # The explorer.
    ("port", Option(
        "serve", "By default 8052, or any that is free.", "N", "whole number", least=0, most=65535,
    )),
    ("library", Option(
        "serve", "Keep your files, reviews and practice, in this folder and not the usual one.",
        "FOLDER", "file",
    )),
    ("no_browser", Option("serve", "Only print the address.", takes="nothing")),
]
# fmt: on

GROUPS = (PositionOptions, Filters, ModelOptions, MeaningOptions, InferenceOptions, ReadOptions)
