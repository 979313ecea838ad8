"""What the splits page concludes, in sentences that can be quoted on their own."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from pbntools.analysis.intervals import is_significant
from pbntools.core.words import counted, listed
from pbntools.query.patterns import ALL, CONTESTED, RANDOM, UNCONTESTED
from pbntools.report.against_theory import digits_for, gap, is_starred, leaves_out_theory
from pbntools.report.views.splits.panels import Section, SplitPanel, SuitLine, evenest_heading
from pbntools.report.views.splits.sentences import NUMBERS, REFERENCES
from pbntools.report.wording import Values, p_text, percent, span

_SETTINGS = {
    RANDOM: "Whatever the auction",
    UNCONTESTED: "After uncontested auctions",
    CONTESTED: "After contested auctions",
    ALL: "Over all auctions",
}
_BEYOND_CHANCE = "by more than chance would explain"


def finding(section: Section, panel: SplitPanel) -> str:
    """Say how often the evenest split occurred, and what that shows."""
    even = panel.about
    digits = digits_for([even])
    difference = gap(even["observed"], even["expected"], digits)
    against = "the same as"
    if difference[0] in "+−":
        against = f"{difference[1:]} percentage points {'above' if '+' in difference else 'below'}"
    said = (
        f"{_opening(section, [panel])} in {percent(even['observed'], digits)}% of "
        f"{counted(even['cases'], 'case')} (95% interval "
        f"{span(even['low'], even['high'], digits)}%), {against} theory's "
        f"{percent(even['expected'], digits)}%."
    )
    verdict = _verdict(even, has_gap=difference[0] in "+−")
    return " ".join(filter(None, [said, verdict, *_other_stars(section, panel)]))


def _opening(section: Section, panels: Sequence[SplitPanel]) -> str:
    """Return the start of a finding: "After 1♥–4♥, six missing cards in a side suit split 3-3"."""
    line = panels[0].main
    setting = _SETTINGS.get(section.pattern.written, f"After {section.title}")
    if all(panel.is_model for panel in panels):
        setting = f"In the model, {setting[0].lower()}{setting[1:]}"
    suit = {"All suits": "a suit", "Side suits": "a side suit"}.get(line.name, "trumps")
    if (missing := line.even["missing"]) == 1:
        return f"{setting}, LHO holds the one missing card in {suit}"
    split = evenest_heading(missing, " ")
    return f"{setting}, {NUMBERS[missing]} missing cards in {suit} split {split}"


def _verdict(even: Values, *, has_gap: bool) -> str:
    if is_starred(even):
        rough = ", though the row is thin, so its size is rough" if even["thin"] else ""
        return f"That gap is more than chance would explain{rough}."
    if leaves_out_theory(even):
        return (
            "That is suggestive, but not proven: the interval leaves out theory, but it earns no "
            "star, because among all the figures on this page a few would do so by chance."
        )
    said = "The interval includes theory, so chance could explain the gap." if has_gap else ""
    return (
        f"{said} The row is thin, so a real gap could be missed.".strip() if even["thin"] else said
    )


def _other_stars(section: Section, panel: SplitPanel) -> Iterator[str]:
    """Name the clearest starred split, where the finding's own has no star."""
    even = panel.about
    starred = [(line, row) for line in panel.lines for row in line.tested if is_starred(row)]
    if starred and not is_starred(even):
        line, row = min(starred, key=lambda pair: pair[1]["p_adjusted"])
        digits = digits_for([row])
        figures = (percent(row[name], digits) for name in ("observed", "expected"))
        which = "One other figure does differ from theory, and is starred:"
        if starred[1:]:
            which = "Other figures do differ from theory, and are starred. The clearest is"
        yield "{} {}, at {}% against {}%.".format(which, _figure(line, row), *figures)
    if starred and section.pattern.keyword == RANDOM and not panel.is_model:
        yield (
            "Random deals seldom earn a star, so these may have been chosen for their cards or "
            "calls, or poorly shuffled."
        )


def _figure(line: SuitLine, row: Values) -> str:
    """Name one figure of a table, such as "1-5 in the side suits"."""
    split = (
        evenest_heading(row["missing"], " ") if row is line.even else "{lho}-{rho}".format(**row)
    )
    suits = {"All suits": "the suits taken together", "Side suits": "the side suits"}
    return f"{split} in {suits.get(line.name, line.name)}"


def headline(rows: Sequence[tuple[Section, SplitPanel]]) -> str:
    """Name the auctions that split evenly most and least often, leaving thin rows aside."""
    solid = [(section, panel) for section, panel in rows if not panel.about["thin"]]
    ranked = sorted(solid or rows, key=lambda row: -row[1].about["observed"])
    (top_section, top), (bottom_section, bottom) = ranked[0], ranked[-1]

    def rate(section: Section, panel: SplitPanel) -> str:
        name = panel.name or ("the model" if panel.is_model else "")
        where = ", ".join(filter(None, [section.title, name]))
        cases = counted(panel.about["cases"], "case")
        return f"{percent(panel.about['observed'])}% of {cases} ({where})"

    rates = rate(top_section, top)
    if top is not bottom:
        rates = f"between {rate(bottom_section, bottom)} and {rates}"
    said = [
        f"The suits that are not trumps split {evenest_heading(top.about['missing'], ' ')} in "
        f"{rates}. Theory says {percent(top.about['expected'])}%."
    ]
    # Within one auction, its own finding tests the difference.
    if top_section is not bottom_section and _overlap(top, bottom):
        said.append("The intervals of those two overlap, so their order is uncertain.")
    if not solid:
        said.append("Every row is thin, so these figures are rough.")
    elif len(solid) < len(rows):
        said.append("Thin rows are left aside.")
    return " ".join(said)


def comparison_finding(section: Section, panels: Sequence[SplitPanel]) -> str:
    """Say how the groups' evenest splits stand against one another, and against theory."""
    theory = percent(panels[0].about["expected"])
    said = [f"{_opening(section, panels)} {_rates(panels)}; theory says {theory}%."]
    tested = [p for p in panels if p.about.get("difference_p_adjusted") is not None]
    differing = [panel for panel in tested if _differs(panel.about)]
    if len(panels) == 2 and tested:
        verdict = "is more than chance would explain" if differing else "could be chance"
        p_value = p_text(tested[0].about["difference_p_adjusted"])
        relation = p_value.replace("<", "< ") if "<" in p_value else f"= {p_value}"
        said.append(f"The difference between the two {verdict} (corrected p {relation}).")
        if differing and _overlap(*panels):
            said.append("Their intervals overlap, but testing the difference itself is sharper.")
    else:
        for other in dict.fromkeys(panel.about["compared_with"] for panel in tested):
            those = [panel for panel in differing if panel.about["compared_with"] == other]
            said.append(
                f"{_who_differs(those)} from {REFERENCES.get(other, other)} {_BEYOND_CHANCE}."
            )
    if tested and not differing:
        if not all(_overlap(*pair) for pair in combinations(panels, 2)):
            said.append(
                "Some intervals do not overlap, but among all the figures on this page chance "
                "could do that."
            )
        said += _other_difference(panels)
    if unlike_theory := [panel for panel in panels if is_starred(panel.about)]:
        said.append(f"{_who_differs(unlike_theory)} from theory {_BEYOND_CHANCE}.")
    return " ".join(said)


def _differs(row: Values) -> bool:
    return is_significant(row.get("difference_p_adjusted"))


def _overlap(one: SplitPanel, other: SplitPanel) -> bool:
    """Tell whether two intervals of the evenest split meet, as they are printed."""
    low, high = ([float(percent(p.about[end])) for p in (one, other)] for end in ("low", "high"))
    return max(low) <= min(high)


def _who_differs(panels: Sequence[SplitPanel]) -> str:
    names = [f"“{panel.name}”" for panel in panels]
    who = f"{len(names)} rows" if len(names) > 3 else listed(names) or "No row"
    return f"{who} differ" if len(names) > 1 else f"{who} differs"


def _other_difference(panels: Sequence[SplitPanel]) -> Iterator[str]:
    """Name the clearest difference between the groups in some other figure, if there is one."""
    found = [(p, line, row) for p in panels for line in p.lines for row in line.tested]
    if found := [each for each in found if _differs(each[2])]:
        panel, line, row = min(found, key=lambda each: each[2]["difference_p_adjusted"])
        yield f"But “{panel.name}” does differ in another figure: {_figure(line, row)}."


def _rates(panels: Sequence[SplitPanel]) -> str:
    def rate(panel: SplitPanel, unit: str = "") -> str:
        thin = f": thin, only {counted(panel.about['cases'], 'case')}"
        name = panel.name + thin if panel.about["thin"] else panel.name
        return f"{percent(panel.about['observed'])}%{unit} ({name})"

    if len(panels) <= 3:
        return f"in {listed([rate(panels[0], ' of cases'), *map(rate, panels[1:])])}"
    solid = [panel for panel in panels if not panel.about["thin"]]
    ranked = sorted(solid if len(solid) > 1 else panels, key=lambda panel: panel.about["observed"])
    aside = ", leaving thin rows aside" if len(ranked) < len(panels) else ""
    return f"in between {rate(ranked[0], ' of cases')} and {rate(ranked[-1])}{aside}"


def making_finding(panels: Sequence[SplitPanel]) -> str:
    """Say how often the contract makes, on the records that are solved."""

    def rate(panel: SplitPanel, kind: str) -> str:
        cases, makes, low, high = (
            panel.about[f"overall_{kind}_{name}"] for name in ("cases", "makes", "low", "high")
        )
        name = f"{panel.name}; " if len(panels) > 1 else ""
        records = counted(cases, "solved record")
        return f"{percent(makes)}% of {records} ({name}95% interval {span(low, high)}%)"

    said = []
    for kind, start in (("dd", "Double dummy, the contract makes"), ("real", "As played, it made")):
        if rates := [rate(p, kind) for p in panels if p.about.get(f"overall_{kind}_cases")]:
            said.append(f"{start} in {listed(rates)}.")
    return " ".join(said)
