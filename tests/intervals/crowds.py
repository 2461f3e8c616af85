"""Made-up crowds whose true scores are known, for the coverage simulation.

A vote is correct with probability logistic(mu + subject effect + volunteer effect). Each trial draws
new subjects and new volunteers. One model has mu + 0.3 and the same subject effects. Twenty more
have the average volunteer's true score, and another twenty the plurality's.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import expit
from scipy.stats import binom


class Crowd(NamedTuple):
    """A simulated campaign. Activity is proportional to rank ** -activity_exponent. Vote limits are per subject."""

    subject_count: int = 100
    volunteer_count: int = 300
    activity_exponent: float = 0
    min_votes: int = 15
    max_votes: int = 15
    mu: float = 0.9
    volunteer_sd: float = 0.8
    cluster_count: int = 0
    """A cluster shares half of the subject effects' variance, and each model has its own strong and weak clusters."""
    cluster_size_exponent: float = 0
    """A cluster's expected size is proportional to rank ** -cluster_size_exponent."""
    method: str = "direct_target"

    @property
    def baselines(self):
        return ["average_volunteer"] if self.method == "leave_one_out" else ["average_volunteer", "volunteer_plurality"]


class Trial(NamedTuple):
    """The rows of one trial. Each null model has the true score of the baseline that starts its name."""

    votes: list[dict]
    clusters: list[dict]
    better_model: dict
    null_models: list[dict]


def create_panel(volunteer_count, **fields):
    """Return a crowd in which every volunteer sees every subject."""
    return Crowd(volunteer_count=volunteer_count, min_votes=volunteer_count, max_votes=volunteer_count, **fields)


AGREEMENT_CROWD = Crowd(method="leave_one_out")
CROWDS = {
    "equally active": Crowd(),
    "a few cast most votes": Crowd(activity_exponent=1.5, min_votes=2, max_votes=30),
    "accuracy near 98%": Crowd(activity_exponent=1, min_votes=5, max_votes=30, mu=4.5, volunteer_sd=0.5),
    "1 to 3 votes, a few busy": Crowd(activity_exponent=1.5, min_votes=1, max_votes=3),
    "1 vote, a few busy": Crowd(activity_exponent=1.5, min_votes=1, max_votes=1),
    "1 to 3 votes, 1/rank": Crowd(activity_exponent=1, min_votes=1, max_votes=3),
    "1 to 3 votes, very unequal skill": Crowd(activity_exponent=1.5, min_votes=1, max_votes=3, volunteer_sd=2),
    "panel of ten": create_panel(10, subject_count=1280, mu=1.3, volunteer_sd=0.4),
    "panel of three": create_panel(3),
    "panel of two": create_panel(2),
    "one volunteer": create_panel(1),
    "20 clusters": Crowd(subject_count=400, min_votes=5, max_votes=5, cluster_count=20),
    "8 uneven clusters": Crowd(subject_count=400, min_votes=5, max_votes=5, cluster_count=8, cluster_size_exponent=1),
    "agreement, equally active": AGREEMENT_CROWD,
    "agreement, a few busy": AGREEMENT_CROWD._replace(activity_exponent=1.5),
    "agreement, panel of four": create_panel(4, subject_count=1000, method="leave_one_out"),
    "agreement, 3 of 10": AGREEMENT_CROWD._replace(subject_count=1000, volunteer_count=10, min_votes=3, max_votes=3),
    "agreement, 2 of 20": AGREEMENT_CROWD._replace(subject_count=1000, volunteer_count=20, min_votes=2, max_votes=2),
}
SUBJECT_SD = 1.2
MODEL_ADVANTAGE_LOGITS = 0.3
NULL_MODEL_COUNT = 20
QUADRATURE_NODES, QUADRATURE_WEIGHTS = np.polynomial.hermite_e.hermegauss(60)


def integrate_over_normal(function, standard_deviation):
    """Return the mean of function(effect) for a zero-mean normal effect, by Gauss-Hermite quadrature."""
    return function(standard_deviation * QUADRATURE_NODES) @ QUADRATURE_WEIGHTS / QUADRATURE_WEIGHTS.sum()


def compute_vote_accuracy(crowd, subject_effects):
    """Return the probability that a new volunteer is correct on each subject."""
    return integrate_over_normal(
        lambda volunteer_effects: expit(crowd.mu + subject_effects[:, None] + volunteer_effects), crowd.volunteer_sd
    )


def compute_plurality_accuracy(accuracy, vote_counts):
    return binom.sf(vote_counts // 2, vote_counts, accuracy) + binom.pmf(vote_counts / 2, vote_counts, accuracy) / 2


def compute_baseline_accuracies(crowd, subject_effects, vote_counts):
    """Return how often each of `crowd.baselines` is correct on each subject, with new volunteers."""
    accuracy = compute_vote_accuracy(crowd, subject_effects)
    return np.array([accuracy, compute_plurality_accuracy(accuracy, vote_counts)])[: len(crowd.baselines)]


def compute_better_model_accuracy(crowd, subject_effects):
    return expit(crowd.mu + MODEL_ADVANTAGE_LOGITS + subject_effects)


def compute_expected_scores(crowd, subject_effects, vote_count):
    """Return the expected score on each subject of the better model, and then of each of `crowd.baselines`."""
    accuracies = np.vstack(
        [
            compute_better_model_accuracy(crowd, subject_effects),
            compute_baseline_accuracies(crowd, subject_effects, vote_count),
        ]
    )
    if crowd.method != "leave_one_out":
        return accuracies
    reference_accuracy = compute_plurality_accuracy(compute_vote_accuracy(crowd, subject_effects), vote_count - 1)
    return accuracies * reference_accuracy + (1 - accuracies) * (1 - reference_accuracy)


def compute_true_scores(crowd):
    """Return the population score of the better model, and then of each of `crowd.baselines`."""
    scores_by_vote_count = [
        integrate_over_normal(partial(compute_expected_scores, crowd, vote_count=vote_count), SUBJECT_SD)
        for vote_count in range(crowd.min_votes, crowd.max_votes + 1)
    ]
    return np.mean(scores_by_vote_count, axis=0)


def generate_votes(rng, crowd, subject_effects, vote_counts):
    volunteer_effects = rng.normal(0, crowd.volunteer_sd, crowd.volunteer_count)
    # Gumbel top-k sampling: each subject's volunteers are drawn without replacement, weighted by activity.
    log_weights = -crowd.activity_exponent * np.log(np.arange(1, crowd.volunteer_count + 1))
    volunteer_order = np.argsort(-log_weights - rng.gumbel(size=(crowd.subject_count, crowd.volunteer_count)))
    subjects, vote_indexes = np.nonzero(np.arange(crowd.volunteer_count) < vote_counts[:, None])
    volunteers = volunteer_order[subjects, vote_indexes]
    vote_accuracy = expit(crowd.mu + subject_effects[subjects] + volunteer_effects[volunteers])
    choices = (rng.random(len(volunteers)) < vote_accuracy).astype(int)  # the correct choice is always 1
    return [
        {"subject_no": subject, "volunteer": volunteer, "choice_no": choice}
        for subject, volunteer, choice in zip(subjects.tolist(), volunteers.tolist(), choices.tolist(), strict=True)
    ]


def generate_trial(rng, crowd):
    subject_effects = rng.normal(0, SUBJECT_SD, crowd.subject_count)
    clusters = np.array([], dtype=int)
    if crowd.cluster_count:
        weights = np.arange(1.0, crowd.cluster_count + 1) ** -crowd.cluster_size_exponent
        clusters = rng.choice(crowd.cluster_count, crowd.subject_count, p=weights / weights.sum())
        subject_effects = (subject_effects + rng.normal(0, SUBJECT_SD, crowd.cluster_count)[clusters]) / np.sqrt(2)
    vote_counts = rng.integers(crowd.min_votes, crowd.max_votes + 1, crowd.subject_count)

    def generate_model(name, accuracy):
        if crowd.cluster_count:  # the shift has the mean 0, so the model's true score is unchanged
            accuracy = accuracy + rng.uniform(-1, 1, crowd.cluster_count)[clusters] * np.minimum(accuracy, 1 - accuracy)
        return {"run": name, "answers": "".join(np.where(rng.random(crowd.subject_count) < accuracy, "1", "0"))}

    accuracies = compute_baseline_accuracies(crowd, subject_effects, vote_counts)
    return Trial(
        votes=generate_votes(rng, crowd, subject_effects, vote_counts),
        clusters=[
            {"subject_id": str(subject), "cluster": cluster} for subject, cluster in enumerate(clusters.tolist())
        ],
        better_model=generate_model("better", compute_better_model_accuracy(crowd, subject_effects)),
        null_models=[
            generate_model(f"{baseline} {index}", accuracy)
            for baseline, accuracy in zip(crowd.baselines, accuracies, strict=True)
            for index in range(NULL_MODEL_COUNT)
        ],
    )
