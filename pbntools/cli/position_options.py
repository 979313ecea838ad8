"""The options of every command that takes a position."""

import click

from pbntools.cli.options import seat_option, together

position_options = together(
    click.option(
        "--hand",
        metavar="HAND",
        multiple=True,
        help='A whole hand as dealt: "south AJ965.K4.A83.Q72". Repeatable; give your own first.',
    ),
    click.option("--dealer", metavar="N|E|S|W", help="Who made the first call."),
    click.option(
        "--calls",
        metavar="CALLS",
        help='Every call from the dealer on, finished or not: "2H 2S P 4S AP".',
    ),
    click.option(
        "--contract", metavar="4S:S", help="A contract and its declarer, in place of the calls."
    ),
    click.option("--play", metavar="CARDS", help='The cards in the order played: "H9 H5 HQ HK".'),
    click.option("--board", metavar="B", help="Take the position from this board of the SOURCE."),
    click.option(
        "--record",
        type=click.IntRange(min=1),
        metavar="N",
        help="Which of the records to take, if several are left.",
    ),
    seat_option("Whose view of that record to take."),
    click.option(
        "--after",
        type=click.IntRange(0, 52),
        metavar="N",
        help="How many of its cards have been played. With 1, the lead and dummy are seen.",
    ),
)
