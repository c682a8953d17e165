"""An exercise of your own: segedu assign segment-sizes --from my_exercises.py"""

import numpy as np

from segedu.course import exercise


@exercise(
    draw=lambda dice, size: (dice.label_map(size, size + 1),),
    hints=["labels == j is true on segment j.", "Sum that for each j in range(labels.max() + 1)."],
)
def segment_sizes(labels):
    """How many pixels have each label, from 0 to the largest. labels: H×W integers, some of them unused."""
    return np.bincount(labels.ravel())


@segment_sizes.mistake("Give an unused label the size 0.")
def unused_labels_skipped(right, labels):
    """Only the labels that occur are counted."""
    return np.unique(labels, return_counts=True)[1]
