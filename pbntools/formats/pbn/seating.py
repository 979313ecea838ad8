"""A few wrong Declarer tags are slips. Many mean that a file's calls are in the wrong seats."""

import numpy as np

from pbntools.formats.pbn.spans import Ints, Mask

MESSAGE = "Many auctions of its file contradict their Declarer tags: it may be misseated too."


def in_doubtful_files(files: Ints, mismatched: Mask) -> Mask:
    """By record, given its file's number and whether its auction gave another declarer."""
    counts = np.bincount(files, weights=mismatched)
    doubtful: Mask = (counts >= np.maximum(10, np.bincount(files) / 3))[files]
    return doubtful
