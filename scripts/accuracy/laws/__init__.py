"""The textbook definitions, one module a family. Each lists what it defines in GROUPS."""

from laws import continuous, discrete, evidence, matrices, normal_priors, vectors

GROUPS = [
    group
    for family in (discrete, continuous, vectors, matrices, normal_priors, evidence)
    for group in family.GROUPS
]
