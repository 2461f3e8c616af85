"""The scorers' metadata. sql/method/scorer/ has the implementation of each."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Scorer:
    name: str
    rule: str
    """Completes the sentence "A vote or an answer scores". May contain the placeholders {steps} and {scale}."""
    takes_scale: bool = False
    takes_sets: bool = False
    """Whether a vote, target or answer is a set of labels. Disjoint sets must score 0."""
    gives_fractions: bool = False
    is_equality: bool = False
    """Whether the score is 1 for equal choices and 0 otherwise, which the crowd curve's counting requires."""


SCORERS = {
    scorer.name: scorer
    for scorer in (
        Scorer("exact", "1 if it is the target, else 0", is_equality=True),
        Scorer(
            "within",
            "1 if it is the target, or at most {steps} from it on the scale {scale}, else 0",
            takes_scale=True,
        ),
        Scorer("same_set", "1 if its set of labels is the target's, else 0", takes_sets=True, is_equality=True),
        Scorer(
            "overlap",
            "the number of labels that it shares with the target, over the number that either has",
            takes_sets=True,
            gives_fractions=True,
        ),
    )
}
