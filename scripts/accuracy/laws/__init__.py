"""The textbook definitions, one module a family. Each lists what it defines in GROUPS."""

from laws import (
    calculus,
    continuous,
    counts,
    discrete,
    evidence,
    known_parts,
    matrices,
    normal_priors,
    vectors,
)

_FAMILIES = (
    *(discrete, counts, continuous, vectors, matrices, normal_priors),
    *(evidence, known_parts, calculus),
)
GROUPS = [group for family in _FAMILIES for group in family.GROUPS]
