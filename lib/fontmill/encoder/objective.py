"""What training asks of the glyph embeddings. Both tasks are contrastive (InfoNCE), and need no labels."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from fontmill.encoder.batches import Batch
from fontmill.encoder.network import GlyphNetwork
from fontmill_schemas.faces import FEATURE_COUNT, MIN_LETTERS

_IDENTITY_TEMPERATURE = 0.07
_STYLE_TEMPERATURE = 0.12
_IDENTITY_WEIGHT = 0.4


class Objective(nn.Module):
    """Identity: some letters of a face pick out its other letters. Style: a face picks out its sibling.

    Size, width and weight are nearly enough for identity. The sibling differs in all three, so the second
    task makes the network attend to the shapes.
    """

    def __init__(self) -> None:
        super().__init__()
        self.glyphs = GlyphNetwork()
        self.identity = nn.Linear(FEATURE_COUNT, 256)
        self.style = nn.Sequential(nn.Linear(FEATURE_COUNT, 512), nn.ReLU(), nn.Linear(512, 128))

    def forward(self, batch: Batch) -> Tensor:
        embeddings = self.glyphs(batch.images, batch.letters, batch.advances)
        faces = embeddings.unflatten(0, (-1, MIN_LETTERS))
        return self._style_loss(faces) + _IDENTITY_WEIGHT * self._identity_loss(faces, batch)

    def _identity_loss(self, faces: Tensor, batch: Batch) -> Tensor:
        votes = self.identity(faces).float()
        twins = torch.diag(batch.is_same_face)
        twins = torch.kron(1 - torch.eye(2, device=twins.device), twins).bool()

        # One letter against the other seven is the hardest question, and each face poses it eight times.
        each = votes.transpose(0, 1)
        one = _match(each, votes.sum(1) - each, _IDENTITY_TEMPERATURE, twins)
        # Halves in alphabetical order tend to be one of lower case and one of capitals.
        order = batch.letters.view(-1, MIN_LETTERS).argsort(1)
        splits = torch.stack([votes, votes.take_along_dim(order[..., None], 1)]).unflatten(2, (2, -1)).sum(3)
        halves = splits.permute(2, 0, 1, 3)
        return one + _match(halves, halves.flip(0), _IDENTITY_TEMPERATURE, twins)

    def _style_loss(self, faces: Tensor) -> Tensor:
        """All eight letters of a face, and each two of them, against all eight of its sibling."""
        sides = self.style(faces.mean(1)).float().unflatten(0, (2, -1))
        hints = self.style(faces.unflatten(1, (-1, 2)).mean(2)).float().unflatten(0, (2, -1)).transpose(1, 2)
        whole = _match(sides, sides.flip(0), _STYLE_TEMPERATURE)
        return whole + _match(hints, sides.flip(0)[:, None], _STYLE_TEMPERATURE)


def _match(queries: Tensor, keys: Tensor, temperature: float, ignored: Tensor | None = None) -> Tensor:
    """The loss of picking, for each query, the key in the same row."""
    queries, keys = functional.normalize(queries, dim=-1), functional.normalize(keys, dim=-1)
    logits = (queries @ keys.mT).float() / temperature
    if ignored is not None:
        logits = logits.masked_fill(ignored, -torch.inf)
    return -logits.log_softmax(-1).diagonal(dim1=-2, dim2=-1).mean()
