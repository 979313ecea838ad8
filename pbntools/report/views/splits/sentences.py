"""The descriptions and notes of the splits page. Its conclusions are in `findings`."""

from collections.abc import Sequence
from math import ceil

from pbntools.analysis.by_auction.split_rows import OTHER_GROUPS
from pbntools.core.words import counted, listed
from pbntools.query.patterns import ALL, CONTESTED, RANDOM, UNCONTESTED
from pbntools.report.views.splits.panels import Section, SplitPanel, SuitLine

NUMBERS = (
    *("no", "one", "two", "three", "four", "five", "six", "seven"),
    *("eight", "nine", "ten", "eleven", "twelve", "thirteen"),
)

# These are the names of our two players, for each value of `relative_to`.
PLAYERS = {
    "opener": ("Opener", "Responder"),
    "bidder": ("First bidder", "Partner"),
    "declarer": ("Declarer", "Dummy"),
}

_SELECTED = (
    "These rows should not be expected to match theory, even on fair deals: the side with the "
    "flatter hands is the one that tends to end up defending."
)
_ABOUT_KEYWORDS = {
    RANDOM: "Each distinct deal counts once, whatever its auction. If nothing chose the deals "
    "by their cards or their calls, this is the one table that should match theory.",
    UNCONTESTED: "One side did all the bidding, and the other only passed.",
    CONTESTED: f"Both sides did something other than pass. {_SELECTED} Here shape also invited "
    "both sides to bid, which pulls the other way.",
    ALL: f"Every finished auction with a contract. {_SELECTED}",
}
# These are the names of what a row is `compared_with`.
REFERENCES = {
    "records": "the records",
    "model": "the model-bid records",
    OTHER_GROUPS: "the other groups",
}
_ABOUT_LETTERS = {
    "M": "M stands for either major, and oM for the other.",
    "m": "m stands for either minor, and om for the other.",
    "unbid": "Each letter is the suit that was bid in its place, and unbid pools the rest.",
}
_THIN = "Thin: too few deals to be sure of showing a real gap of five percentage points."


def how_to_read(missing: int) -> str:
    lho = max(missing // 2 - 1, 0) if missing % 2 == 0 else missing // 2
    cards = "one card" if lho == 1 else f"{NUMBERS[lho]} cards"
    return (
        f"{lho}-{missing - lho} means {cards} with the left-hand "
        f"opponent (LHO) and {NUMBERS[missing - lho]} with the right-hand one (RHO). A case is one "
        f"suit of one record in which the defenders hold so many between them. “Side "
        "suits” adds together the cases of every suit but trumps."
    )


METHOD = (
    "Theory is the exact chance of each split when nothing is known about the defenders' hands.",
    "Every record is counted, but a deal that was played at many tables is still one deal. So "
    "intervals and tests are clustered by deal, and use exact binomial tails on the number of "
    "independent cases that the records are worth.",
    "A star marks a gap that is significant at 5% after Holm's correction for all the tests on "
    "this page. Intervals are not corrected, so one can leave out theory yet earn no star.",
    "A gap is one printed percentage less the other, so it may be 0.1 from the unrounded gap.",
    "A row is thin when it would miss a gap of five percentage points in the evenest split more "
    "than one time in five. A larger gap can still earn it a star.",
)
MODEL_CAUTION = (
    "Tables marked as a model's are estimates from a bidding model, not records of real play. "
    "Their intervals cover the luck of the simulation, not the model's own errors."
)


def description(section: Section) -> str:
    """Say what was counted, and from whose seat."""
    panels = max(section.by_missing.values(), key=len)
    about = panels[0].about
    seen_from = {panel.about["relative_to"] for panel in panels}
    who = "bidder" if len(seen_from) > 1 and seen_from <= PLAYERS.keys() else about["relative_to"]
    player = {"opener": "the opener", "bidder": "our first bidder", "declarer": who}
    said = [
        *([size(panels[0])] if len(panels) == 1 else [_recorded(panels), _settings(panels)]),
        f"LHO is on the left of {player.get(who, who.title())}.",
    ]
    return " ".join(filter(None, said))


def background(section: Section) -> str:
    suits = {line.even["suit"] for panel in section.panels for line in panel.lines}
    pattern = section.pattern
    said = [_ABOUT_KEYWORDS.get(pattern.written, "")]
    said += [text for label, text in _ABOUT_LETTERS.items() if suits & {label, f"o{label}"}]
    if pattern.keyword in (UNCONTESTED, CONTESTED, ALL) or pattern.ending != "closed":
        said.append("A suit's own row counts it whether or not it is trumps.")
    return " ".join(filter(None, said))


def size(panel: SplitPanel) -> str:
    about = panel.about
    if about["setting"]:
        bidding = f", aggression {about['aggression']}" if about["relative_to"] in PLAYERS else ""
        return f"{counted(about['records'], 'simulated deal')}: {about['setting']}{bidding}."
    records = counted(about["records"], "model-bid record" if panel.is_model else "record")
    if about["records"] != about["deals"]:
        return f"{records} on {counted(about['deals'], 'distinct deal')}."
    if about["relative_to"] not in PLAYERS:
        return f"{counted(about['deals'], 'distinct deal')}."
    return f"{records}, each a different deal." if about["records"] > 1 else f"{records}."


def _recorded(panels: Sequence[SplitPanel]) -> str:
    groups = [panel.about for panel in panels if not panel.is_model]
    if len(groups) < 2:
        return "".join(size(panel) for panel in panels if not panel.is_model)
    records = counted(sum(about["records"] for about in groups), "record")
    return f"The {len(groups):,} groups that have cases hold {records}."


def _settings(panels: Sequence[SplitPanel]) -> str:
    """Say what all the simulated tables have in common. The rest is in their names."""
    settings = [panel.about["setting"].split(", ") for panel in panels if panel.about["setting"]]
    shared = [part for part in settings[0] if all(part in s for s in settings)] if settings else []
    return f"The model was set to {', '.join(shared)}." if shared else ""


def comparison_note(panels: Sequence[SplitPanel], *, thin_mark: str) -> str:
    rows: dict[str, dict[str, None]] = {}
    for panel in panels:
        if other := panel.about.get("compared_with"):
            rows.setdefault(other, {})[panel.series] = None
    against = []
    for other, series in rows.items():
        which = f"each row of {listed(list(series))}" if len(rows) > 1 else "each row"
        pooled = " pooled" if other == OTHER_GROUPS else ""
        against.append(f"{which} is compared with {REFERENCES.get(other, other)}{pooled}")
    if len(panels) == 2:
        against = ["the two are compared with each other"]
    note = f"For the difference, {'; '.join(against)}. " if against else ""
    note += (
        "Here a star marks such a difference that is more than chance would explain, and not a gap "
        "from theory; p is corrected for all the tests on the page."
    )
    if not any(line.even["thin"] for panel in panels for line in panel.lines):
        return note
    note += f" {thin_mark}{_THIN}"
    if thin := [panel.about for panel in panels if panel.about["thin"]]:
        largest = max(thin, key=lambda about: about["records"])
        needed = _rounded_up(largest["records_needed"])
        note += f" The largest thin group would need about {needed} records."
    return note


def thin_note(panel: SplitPanel) -> str:
    thin = [line for line in panel.lines if line.even["thin"]]
    if not thin:
        return ""
    needs = [
        f"{_rounded_up(line.even['records_needed'])} for {suit_in_text(line)}" for line in thin
    ]
    unit = "deals" if panel.about["setting"] else "records"
    return (
        f"{_THIN} To show one that small would take about "
        f"{listed([needs[0].replace(' for ', f' {unit} for '), *needs[1:]])}."
    )


def suit_in_text(line: SuitLine) -> str:
    return line.name.lower() if line.is_side else line.name


def _rounded_up(number: int) -> str:
    """Write a number to two figures. Rounded down, it could be fewer than there are already."""
    unit = 10 ** max(len(str(number)) - 2, 0)
    return f"{ceil(number / unit) * unit:,}"
