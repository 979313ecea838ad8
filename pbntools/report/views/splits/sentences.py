"""What the splits page says in words."""

from collections.abc import Sequence

from pbntools.analysis.by_auction.split_rows import OTHER_GROUPS
from pbntools.analysis.intervals import is_significant
from pbntools.core.words import counted, listed
from pbntools.query.patterns import ALL, CONTESTED, RANDOM, UNCONTESTED
from pbntools.report.views.splits.panels import Section, SplitPanel, SuitLine, evenest_heading
from pbntools.report.wording import p_text, percent, signed, span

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
_REFERENCES = {
    "records": "the records",
    "model": "the model-bid records",
    OTHER_GROUPS: "the other groups",
}
_ABOUT_LETTERS = {
    "M": "M stands for either major, and oM for the other.",
    "m": "m stands for either minor, and om for the other.",
    "unbid": "Each letter is the suit that was bid in its place, and unbid pools the rest.",
}


def how_to_read(missing: int) -> str:
    lho = max(missing // 2 - 1, 0) if missing % 2 == 0 else missing // 2
    cards = "one card" if lho == 1 else f"{NUMBERS[lho]} cards"
    return (
        f"{lho}-{missing - lho} means {cards} with the left-hand "
        f"opponent (LHO) and {NUMBERS[missing - lho]} with the right-hand one (RHO). A case is one "
        "suit of one record in which the defenders hold that many cards. Side suits pools every "
        "suit but trumps."
    )


METHOD = (
    "Theory is the exact chance of each split when nothing is known about the defenders' hands.",
    "Every record is counted, but a deal that was played at many tables is still one deal. So "
    "intervals and tests are clustered by deal, and use exact binomial tails on the number of "
    "independent cases that the records are worth.",
    "A star marks a deviation that is significant at 5% after Holm's correction for all the tests "
    "on this page. Intervals are not corrected, so one can leave out theory yet earn no star.",
    "A row is thin when it would miss a five-point shift in the evenest split more than one time "
    "in five.",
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


def finding(section: Section, panel: SplitPanel) -> str:
    line, even = panel.main, panel.about
    gap = signed(even["deviation"]).lstrip("+−")
    against = f"{gap} points {'above' if even['deviation'] > 0 else 'below'}"
    said = (
        f"{'In the model, the' if panel.is_model else 'The'} {_subject(line)} in "
        f"{percent(even['observed'])}% of {counted(even['cases'], 'case')} (95% interval "
        f"{span(even['low'], even['high'])}%), {against if float(gap) else 'the same as'} "
        f"the {percent(even['expected'])}% of theory."
    )
    elsewhere = any(is_significant(s["p_adjusted"]) for one in panel.lines for s in one.splits)
    if is_significant(even["p_adjusted"]):
        said += " That is more than chance would explain."
        said += " But the row is thin, so the figure itself is rough." if even["thin"] else ""
    elif even["thin"]:
        said += " There are too few deals to tell that from chance."
    elif not even["low"] <= even["expected"] <= even["high"]:
        said += " With so many tests on one page, chance could explain that."
    elif float(gap):
        said += " Chance could explain that."
    if elsewhere and not is_significant(even["p_adjusted"]):
        said += " The starred splits do differ from theory."
    if elsewhere and section.pattern.keyword == RANDOM:
        said += " So these deals are no random sample: were they picked by auction or by cards?"
    return said


def headline(rows: Sequence[tuple[Section, SplitPanel]]) -> str:
    """Name the auctions that are furthest above and below theory, leaving thin rows aside."""
    solid = [(section, panel) for section, panel in rows if not panel.about["thin"]]
    ranked = sorted(solid or rows, key=lambda row: -row[1].about["observed"])

    def rate(section: Section, panel: SplitPanel) -> str:
        name = panel.name or ("the model" if panel.is_model else "")
        where = ", ".join(filter(None, [section.title, name]))
        cases = counted(panel.about["cases"], "case")
        return f"{percent(panel.about['observed'])}% of {cases} ({where})"

    about = ranked[0][1].about
    rates = f"in {rate(*ranked[0])}"
    if len(ranked) > 1:
        rates = f"most often {rates}, and least often in {rate(*ranked[-1])}"
    thin = " Thin rows are left aside." if len(solid) < len(rows) else ""
    return (
        f"The suits that are not trumps split {evenest_heading(about['missing'], ' ')} {rates}. "
        f"Theory says {percent(about['expected'])}%."
        + (thin if solid else " Every row is thin, so these figures are rough.")
    )


def comparison_finding(panels: Sequence[SplitPanel]) -> str:
    theory = percent(panels[0].about["expected"])
    said = [f"The {_subject(panels[0].main)} {_rates(panels)}; theory says {theory}%."]
    tested = [p for p in panels if p.about.get("difference_p_adjusted") is not None]
    differing = [p for p in tested if is_significant(p.about["difference_p_adjusted"])]
    if len(panels) == 2 and tested:
        verdict = "is more than chance would explain" if differing else "could be chance"
        p_value = p_text(tested[0].about["difference_p_adjusted"])
        relation = p_value.replace("<", "< ") if "<" in p_value else f"= {p_value}"
        said.append(f"The difference {verdict} (corrected p {relation}).")
    else:
        for other in dict.fromkeys(panel.about["compared_with"] for panel in tested):
            names = [f"“{p.name}”" for p in differing if p.about["compared_with"] == other]
            who = f"{len(names)} rows" if len(names) > 3 else listed(names) or "No row"
            verb = "differ" if len(names) > 1 else "differs"
            reference = _REFERENCES.get(other, other)
            said.append(f"{who} {verb} from {reference} by more than chance would explain.")
    splits = (split for panel in panels for line in panel.lines for split in line.splits)
    if not differing and any(
        is_significant(split.get("difference_p_adjusted")) for split in splits
    ):
        said.append("Some other splits do differ.")
    return " ".join(said)


def _rates(panels: Sequence[SplitPanel]) -> str:
    def rate(panel: SplitPanel, unit: str = "") -> str:
        thin = f": thin, only {counted(panel.about['cases'], 'case')}"
        name = panel.name + thin if panel.about["thin"] else panel.name
        return f"{percent(panel.about['observed'])}%{unit} ({name})"

    if len(panels) <= 3:
        return f"in {listed([rate(panels[0], ' of cases'), *map(rate, panels[1:])])}"
    solid = [panel for panel in panels if not panel.about["thin"]]
    ranked = sorted(solid if len(solid) > 1 else panels, key=lambda panel: panel.about["observed"])
    aside = ", thin rows aside" if len(ranked) < len(panels) else ""
    aside += "" if solid else ", all on thin rows"
    return f"in between {rate(ranked[0])} and {rate(ranked[-1], ' of cases')}{aside}"


def comparison_note(panels: Sequence[SplitPanel], *, thin_mark: str) -> str:
    rows: dict[str, dict[str, None]] = {}
    for panel in panels:
        if other := panel.about.get("compared_with"):
            rows.setdefault(other, {})[panel.series] = None
    against = []
    for other, series in rows.items():
        which = f"each row of {listed(list(series))}" if len(rows) > 1 else "each row"
        pooled = " pooled" if other == OTHER_GROUPS else ""
        against.append(f"{which} is compared with {_REFERENCES.get(other, other)}{pooled}")
    if len(panels) == 2:
        against = ["the two are compared with each other"]
    note = f"For the difference, {'; '.join(against)}. " if against else ""
    note += "* A difference that is more than chance would explain; "
    note += "p is corrected for all the tests made."
    if not any(line.even["thin"] for panel in panels for line in panel.lines):
        return note
    thin = sorted(panel.about["records_needed"] for panel in panels if panel.about["thin"])
    needed = f": a group needs about {_rounded(thin[len(thin) // 2])} records" if thin else ""
    return f"{note} {thin_mark}Thin rows could miss a five-point shift{needed}."


def making_finding(panels: Sequence[SplitPanel]) -> str:
    def rate(panel: SplitPanel, kind: str) -> str:
        makes, low, high = (panel.about[f"overall_{kind}_{n}"] for n in ("makes", "low", "high"))
        name = f"{panel.name}; " if len(panels) > 1 else ""
        return f"{percent(makes)}% of the time ({name}95% interval {span(low, high)}%)"

    said = []
    for kind, start in (("dd", "Double dummy, the contract makes"), ("real", "As played, it made")):
        if rates := [rate(p, kind) for p in panels if p.about.get(f"overall_{kind}_cases")]:
            said.append(f"{start} {listed(rates)}.")
    return " ".join(said)


def thin_note(panel: SplitPanel) -> str:
    thin = [line for line in panel.lines if line.even["thin"]]
    if not thin:
        return ""
    needs = [f"{_rounded(line.even['records_needed'])} for {_in_text(line)}" for line in thin]
    unit = "deals" if panel.about["setting"] else "records"
    return (
        f"Thin: to show a five-point shift would take about "
        f"{listed([needs[0].replace(' for ', f' {unit} for '), *needs[1:]])}."
    )


def _subject(line: SuitLine) -> str:
    """Return the start of a finding, such as "side suits split 3-3"."""
    suits = {"All suits": "suits", "Side suits": "side suits"}.get(line.name, "trumps")
    return f"{suits} split {evenest_heading(line.even['missing'], ' ')}"


def _in_text(line: SuitLine) -> str:
    return line.name.lower() if line.is_side else line.name


def _rounded(number: int) -> str:
    return f"{float(f'{number:.2g}'):,.0f}"
