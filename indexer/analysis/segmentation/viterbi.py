"""Two-state Viterbi decoding over a whole batch.

The trick: with two labels only the margin between them matters, and a large margin passes the same
message on whatever came before it. Most tokens are that clear, so they are settled in one array
operation, and only the short runs of doubtful ones are walked, all runs in step.
"""

import numpy as np

from indexer.analysis.arrays import Floats, Mask, after, before, true_places


def decode(leanings: Floats, transitions: Floats) -> Mask:
    """The best labels, True for 1, given how far each position favours label 1."""
    (stay_0, to_1), (to_0, stay_1) = transitions
    # Above these margins, the best way into label 0 (or 1) comes from label 1.
    into_0, into_1 = stay_0 - to_0, to_1 - stay_1
    low, high = sorted((into_0, into_1))

    def message(margins: Floats) -> Floats:
        sent: Floats = np.maximum(to_1, margins + stay_1) - np.maximum(stay_0, margins + to_0)
        return sent

    least, most = sorted((to_1 - stay_0, stay_1 - to_0))
    margins = leanings.copy()
    margins[1:] += message(leanings[:-1] + (least + most) / 2)
    doubtful = (leanings + most > low) & (leanings + least < high)
    if len(margins) > 1:
        margins[1] = leanings[1] + message(leanings[:1])[0]
    doubtful[:1] = doubtful[-1:] = False
    walking = true_places(doubtful & ~after(doubtful))
    while len(walking):
        margins[walking + 1] = leanings[walking + 1] + message(margins[walking])
        walking = walking[doubtful[walking + 1]] + 1

    labels: Mask = margins > high
    labels[-1:] = margins[-1:] > 0
    undecided = (margins > low) & (margins <= high)
    undecided[-1:] = False
    walking = true_places(undecided & ~before(undecided))
    while len(walking):
        labels[walking] = margins[walking] > np.where(labels[walking + 1], into_1, into_0)
        walking = walking[undecided[walking - 1]] - 1
    return labels
