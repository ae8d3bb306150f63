"""What the evidence says of looks, which carries over to faces that nobody has used."""

from typing import NamedTuple, Self

import numpy as np

from fontmill.arrays import Floats, Indices, blocks
from fontmill.pairing.blend.traits import Traits
from fontmill.pairing.blend.usage import Usage, pair_counts
from fontmill.pairing.evidence import Kind
from fontmill.pairing.lbfgs import one_scipy_thread

MAX_FAMILIES = 3000
MAX_MODELS = 500
NEAREST_MODELS = 5
ROLE_PENALTY = 50.0
MAX_LINKS = 100_000
AFFINITY_AXES = 16
AFFINITY_RIDGE = 0.3


class Taste(NamedTuple):
    models: Indices
    """A face of each of the families that most sources take as partners."""
    role: Floats
    """Weights on the inputs of `role_scores`, and then a bias."""
    affinity: Floats
    """A matrix: the log of how much oftener two looks are paired than by chance, to first order."""
    centres: Floats
    """The mean look of a query, and of a partner."""

    @classmethod
    def fit(cls, traits: Traits, usage: Usage) -> Self:
        faces = traits.family_faces
        totals = usage.totals(usage.pairs, traits.catalogue.families)[faces]
        partners = faces[np.argsort(-totals, kind="stable")[: min(MAX_FAMILIES, np.count_nonzero(totals))]]
        models = partners[:MAX_MODELS]
        return cls(models, _fit_role(traits, partners, models), *_fit_affinity(traits, usage))

    def role_scores(self, traits: Traits, faces: Indices) -> Floats:
        """The log of how much commoner the look of each face's family is among partners than among all families."""
        return _role_inputs(traits, traits.plainest[faces], self.models) @ self.role[:-1] + self.role[-1]

    def affinities(self, traits: Traits, queries: Indices, candidates: Indices) -> Floats:
        x, y = (traits.looks[faces, :AFFINITY_AXES] for faces in (queries, candidates))
        return (x - self.centres[0]) @ self.affinity @ (y - self.centres[1]).T


def _role_inputs(traits: Traits, faces: Indices, models: Indices) -> Floats:
    """Style tags, category, and nearness to known partners of other designs. Each is scaled to vary by about one."""
    catalogue, nearness = traits.catalogue, []
    for block in blocks(faces, len(models)):
        cosines = traits.directions[block] @ traits.directions[models].T
        cosines[catalogue.designs[block, None] == catalogue.designs[models]] = 0
        nearness.append(np.sort(cosines, axis=1)[:, -NEAREST_MODELS:].mean(axis=1))
    tags = np.nan_to_num(catalogue.tags[faces])
    return np.column_stack([5 * np.concatenate(nearness), traits.categories[faces], 3 * tags])


def _fit_role(traits: Traits, partners: Indices, models: Indices) -> Floats:
    """Logistic regression of the partners against all families, since one that nobody chose is no sure negative."""
    from sklearn.linear_model import LogisticRegression  # slow to import, and `suggest` loads this module

    everyone = traits.spread(MAX_FAMILIES)
    is_partner = np.repeat([True, False], [len(partners), len(everyone)])
    inputs = _role_inputs(traits, np.append(partners, everyone), models).astype(np.float64)
    with one_scipy_thread():
        regression = LogisticRegression(alpha=ROLE_PENALTY, max_iter=500).fit(inputs, is_partner)
    return np.append(regression.coef_, regression.intercept_ - np.log(len(partners) / len(everyone))).astype(np.float32)


def _fit_affinity(traits: Traits, usage: Usage) -> tuple[Floats, Floats]:
    """The covariance of the looks of faces that are used together, whitened on both sides, as in CCA."""
    evidence = usage.evidence
    rows = usage.cross_family_pairs + evidence.where(evidence.kinds == Kind.SAME_DOCUMENT)
    links = pair_counts(rows.where(slice(None, None, len(rows) // MAX_LINKS + 1)), np.arange(len(traits.looks))).tocoo()
    looks = traits.looks[:, :AFFINITY_AXES]
    shares = np.sqrt(links.data) / max(np.sqrt(links.data).sum(), 1)
    x, y = looks[links.row], looks[links.col]
    centres = np.stack([shares @ x, shares @ y])
    x, y = x - centres[0], y - centres[1]
    ridge = AFFINITY_RIDGE * np.diag(looks.var(axis=0) + 1e-6)
    left, right = (np.linalg.inv((side.T * shares) @ side + ridge) for side in (x, y))
    return (left @ (x.T * shares) @ y @ right).astype(np.float32), centres
