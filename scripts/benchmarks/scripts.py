"""This part times the same scripts in `pbntools dealer` and in Debian's `dealer`."""

from collections.abc import Iterator

from benchmarks.harness import Figure, Setup, cost, flat_memory, game, pbntools

RARE = """
    generate 2000000000
    strong = hcp(south) >= 22 and shape(south, any 6xxx + any 7xxx)
    condition strong and hcp(north) >= 10 and spades(north) >= 5
    action printpbn, average "Losers" losers(south)
"""
# As teachers write them: too many facts about too many hands to be counted together.
INTRICATE = """
    generate 2000000000
    passes = hcp(south) >= 9 and hcp(south) <= 11 and shape(south, xxxx - any 6xxx - any 55xx)
    strongNT = shape(north, any 4333, any 4432, any 5332) and hcp(north) > 14 and hcp(north) < 18
    fitS = spades(north) >= 5 and spades(south) >= 3 and top3(north, spades) >= 1
    fitH = hearts(north) >= 5 and hearts(south) >= 3 and top3(north, hearts) >= 1
    opens = (fitS or fitH) and hcp(north) >= 12 and losers(north) <= 7 and not strongNT
    quietEast = hcp(east) < 8 or hcp(east) < 11 and shape(east, any 4333, any 4432)
    quietWest = hcp(west) < 8 or hcp(west) < 11 and shape(west, any 4333, any 4432)
    passes and opens and quietEast and quietWest and hascard(west, 2C)
    action printoneline
"""


def run(setup: Setup) -> Iterator[Figure]:
    for name, script, deals in (("rare", RARE, 500), ("intricate", INTRICATE, 5000)):
        (path := setup.folder / f"{name}.dlr").write_text(f"produce {setup.size(deals)}{script}")
        ours = pbntools("dealer", path, "-s", 1, runs=setup.runs(3)).seconds
        theirs = cost([game("dealer"), "-s", "1", path]).seconds
        yield Figure(
            f"`dealer`, the {name} script",
            f"{theirs / ours:.0f} times dealer ({ours:.1f} s against {theirs:.1f} s)",
            "at least 10 times",
            theirs >= 10 * ours,
        )
    rare = "dealer", setup.folder / "rare.dlr", "-g", 0
    costs = {n: pbntools(*rare, "-p", n) for n in map(setup.size, (300_000, 3_000_000))}
    yield flat_memory("`dealer`", costs)
