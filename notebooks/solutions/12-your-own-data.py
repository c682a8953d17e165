"""Solutions to lesson 12."""

import numpy as np


def standardize(values, inside):
    known = values[inside]  # a row for each pixel inside, and a column for each band
    return (values - known.mean(axis=0)) / known.std(axis=0)


def paint_back(column, labels):
    return np.where(labels == -1, np.nan, column[labels])


def class_areas(classes, sizes, n_classes, pixel_side):
    pixels = np.bincount(classes, weights=sizes, minlength=n_classes)
    return pixels * pixel_side**2
