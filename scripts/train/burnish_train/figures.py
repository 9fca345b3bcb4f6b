"""The held-out figures, from the scores before and after training."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist, fmean
from typing import NotRequired, TypedDict

Z_95 = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Score:
    log_likelihood: float
    tokens: int

    @property
    def per_token(self) -> float:
        return self.log_likelihood / self.tokens


class Estimate(TypedDict):
    value: float
    interval: NotRequired[tuple[float, float]]


class Figure(TypedDict):
    before: Estimate | None
    after: Estimate


Figures = dict[str, Figure]


def dpo_figures(before: list[list[Score]], after: list[list[Score]]) -> Figures:
    """The implicit reward is a gain over the base model, so it has no "before". The likelihoods do."""

    def margins(pairs: list[list[Score]]) -> list[float]:
        return [chosen.log_likelihood - rejected.log_likelihood for chosen, rejected in pairs]

    def per_token(pairs: list[list[Score]]) -> Estimate:
        return share_above_zero(chosen.per_token - rejected.per_token for chosen, rejected in pairs)

    gains = (new - old for old, new in zip(margins(before), margins(after), strict=True))
    shorter_wins = share_above_zero(rejected.tokens - chosen.tokens for chosen, rejected in before)
    return {
        "likelihoodAccuracy": {"before": share_above_zero(margins(before)), "after": share_above_zero(margins(after))},
        "perTokenAccuracy": {"before": per_token(before), "after": per_token(after)},
        "rewardAccuracy": {"before": None, "after": share_above_zero(gains)},
        "shorterWins": {"before": shorter_wins, "after": shorter_wins},
        "chosenLoss": loss_figure([pair[0] for pair in before], [pair[0] for pair in after]),
        "rejectedLoss": loss_figure([pair[1] for pair in before], [pair[1] for pair in after]),
    }


def kto_figures(before: list[Score], after: list[Score], labels: list[bool]) -> Figures:
    rows = list(zip(before, after, labels, strict=True))
    gains = ((new.log_likelihood - old.log_likelihood) * (1 if label else -1) for old, new, label in rows)
    commoner = fmean(labels) >= 0.5
    guess = share_above_zero(1 if label == commoner else -1 for label in labels)
    figures: Figures = {
        "rewardAccuracy": {"before": None, "after": share_above_zero(gains)},
        "commonerLabel": {"before": guess, "after": guess},
    }
    for name, wanted in (("desirableLoss", True), ("undesirableLoss", False)):
        if alike := [(old, new) for old, new, label in rows if label == wanted]:
            figures[name] = loss_figure([old for old, _ in alike], [new for _, new in alike])
    return figures


def loss_figure(before: list[Score], after: list[Score]) -> Figure:
    def loss(scores: list[Score]) -> Estimate:
        return {"value": -sum(score.log_likelihood for score in scores) / sum(score.tokens for score in scores)}

    return {"before": loss(before), "after": loss(after)}


def share_above_zero(margins: Iterable[float]) -> Estimate:
    """A tie counts as half. The interval is Wilson's, at 95%."""
    wins = [0.5 if margin == 0 else float(margin > 0) for margin in margins]
    share, count = fmean(wins), len(wins)
    pull = Z_95**2 / count
    centre = (share + pull / 2) / (1 + pull)
    reach = sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return {"value": share, "interval": (max(0.0, centre - reach), min(1.0, centre + reach))}
