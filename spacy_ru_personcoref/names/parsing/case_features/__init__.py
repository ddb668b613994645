"""A log-linear classifier of a name's case and gender, from its context.

There are 12 labels: the six cases of a masculine name, then those of a feminine name. A feature function returns a bit
mask of the labels that it applies to, or 0 if it does not fire. Its row in data/weights/case_features.txt, which has
the function's name, adds one weight per case to each of those labels. A negative weight makes the feature a penalty.
"""
