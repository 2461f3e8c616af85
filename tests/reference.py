"""The independent reference implementation: exact fractions, brute force and SciPy.

`votes` maps each subject to its choices and `targets` maps it to its target.
`rows` holds a (subject, volunteer, choice) tuple for each vote. The symbols X, J, G and V are those of docs/method.md.
"""

import math
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations, zip_longest
from statistics import mean, variance
from typing import NamedTuple

import numpy as np
from scipy import stats

from tests.conftest import BaselineScores


class VolunteerVariance(NamedTuple):
    """X for the average volunteer, J for the plurality, G, and B, the busiest named volunteer's share of the work."""

    x: float
    j: float
    effective_volunteer_count: float
    busiest_share: float

    @property
    def for_average(self):
        """V for the average volunteer."""
        return max(self.x, self.busiest_share**2 / 36)

    @property
    def for_plurality(self):
        return max(self.j, self.for_average)


class Interval(NamedTuple):
    low: float
    high: float
    standard_error: float
    degrees_of_freedom: float


class RandomCampaign(NamedTuple):
    votes: dict[str, list[str]]
    targets: dict[str, str]


def find_leading_choices(choices):
    counts = Counter(choices)
    return {choice for choice, count in counts.items() if count == max(counts.values())}


def score_exact(choice, target):
    return Fraction(choice == target)


def score_within(choice, target, scale="ABCE"):
    is_near = choice in scale and target in scale and abs(scale.index(choice) - scale.index(target)) <= 1
    return Fraction(choice == target or is_near)


def score_overlap(choice, target):
    return Fraction(len(choice & target), len(choice | target))


def score_plurality(choices, target, scorer=score_exact):
    return mean(scorer(choice, target) for choice in find_leading_choices(choices))


def compute_baselines(votes, targets, scorer=score_exact):
    """Return the three baselines as floats. The permutation reference scores every ordered pair of subjects."""
    subject_scores = [mean(scorer(choice, target) for choice in votes[subject]) for subject, target in targets.items()]
    plurality_scores = [score_plurality(votes[subject], target, scorer) for subject, target in targets.items()]
    pair_scores = [scorer(choice, target) for choice in targets.values() for target in targets.values()]
    return BaselineScores(
        average_volunteer=float(mean(subject_scores)),
        volunteer_plurality=float(mean(plurality_scores)),
        permutation_reference=float(mean(pair_scores)),
    )


def compute_crowd_score(votes, targets, crowd_size):
    """Return the mean plurality score over every subset of `crowd_size` votes, or of all if a subject has fewer."""
    subject_scores = []
    for subject, target in targets.items():
        subsets = combinations(votes[subject], min(crowd_size, len(votes[subject])))
        subject_scores.append(mean(score_plurality(subset, target) for subset in subsets))
    return mean(subject_scores)


def compute_agreement(choices, answer=None, volunteers=None, scorer=score_exact):
    """Return a subject's leave-one-out score: that of a model's `answer` or, without one, the volunteers'."""
    votes = list(zip(volunteers or range(len(choices)), choices, strict=True))
    scores = []
    for held_out_volunteer, held_out_choice in votes:
        remaining_choices = [choice for volunteer, choice in votes if volunteer != held_out_volunteer]
        scores.append(score_plurality(remaining_choices, answer or held_out_choice, scorer))
    return mean(scores)


def group_choices_by_subject(rows):
    votes = defaultdict(list)
    for subject, _, choice in rows:
        votes[subject].append(choice)
    return votes


def sum_cross_products(residuals_by_volunteer, max_residual):
    """Sum the products of each volunteer's residuals on different subjects, each clipped to ±`max_residual`.

    Return 0 if the sum is negative.
    """
    total = 0
    for residuals in residuals_by_volunteer.values():
        clipped = [max(-max_residual, min(max_residual, residual)) for residual in residuals.values()]
        total += sum(clipped) ** 2 - sum(residual**2 for residual in clipped)
    return float(max(0, total))


def compute_volunteer_variance(rows, targets=None, scorer=score_exact):
    """Return X, J, G and B. Without `targets`, every target is 1."""
    targets = targets or defaultdict(lambda: 1)
    votes = group_choices_by_subject(rows)
    subject_scores = {
        subject: mean(scorer(choice, targets[subject]) for choice in choices) for subject, choices in votes.items()
    }
    subject_count = len(votes)
    average_residuals, plurality_residuals = defaultdict(Counter), defaultdict(Counter)
    for row_index, (subject, volunteer, choice) in enumerate(rows):
        choices, volunteer_key = votes[subject], volunteer or ("anonymous", row_index)
        vote_count, vote_score = len(choices), scorer(choice, targets[subject])
        if vote_count == 1:
            average_residuals[volunteer_key][subject] += (vote_score - mean(subject_scores.values())) / subject_count
            continue
        jackknife_scores = [
            score_plurality(choices[:index] + choices[index + 1 :], targets[subject], scorer)
            for index in range(vote_count)
        ]
        average_deviation = (vote_score - subject_scores[subject]) / (vote_count - 1)
        plurality_deviation = mean(jackknife_scores) - jackknife_scores[choices.index(choice)]
        average_residuals[volunteer_key][subject] += average_deviation / subject_count
        plurality_residuals[volunteer_key][subject] += plurality_deviation / subject_count
    return VolunteerVariance(
        x=sum_cross_products(average_residuals, math.inf),
        j=sum_cross_products(plurality_residuals, Fraction(1, subject_count)),
        **measure_work_shares(rows),
    )


def measure_work_shares(rows):
    """Return G and B, as keyword arguments of VolunteerVariance."""
    votes, shares = group_choices_by_subject(rows), Counter()
    for row_index, (subject, volunteer, _) in enumerate(rows):
        shares[volunteer or ("anonymous", row_index)] += Fraction(1, len(votes) * len(votes[subject]))
    return {
        "effective_volunteer_count": float(1 / sum(share**2 for share in shares.values())),
        "busiest_share": float(max((shares[volunteer] for _, volunteer, _ in rows if volunteer), default=0)),
    }


def list_reference_choices(rows):
    """Return, for each of `rows`, the choices of the other volunteers on its subject."""
    keys = [volunteer or ("anonymous", row_index) for row_index, (_, volunteer, _) in enumerate(rows)]
    return [
        [row[2] for row, other_key in zip(rows, keys, strict=True) if row[0] == subject and other_key != key]
        for (subject, _, _), key in zip(rows, keys, strict=True)
    ]


def compute_agreement_variance(rows):
    """Return X, G and B under leave_one_out. Each subject of `rows` must have two volunteers."""
    votes = group_choices_by_subject(rows)
    scores = [score_plurality(others, row[2]) for row, others in zip(rows, list_reference_choices(rows), strict=True)]
    weights = [Fraction(1, len(votes) * len(votes[subject])) for subject, _, _ in rows]
    average = sum(score * weight for score, weight in zip(scores, weights, strict=True))
    residuals = defaultdict(Counter)
    for (subject, volunteer, _), score, weight in zip(rows, scores, weights, strict=True):
        if volunteer:
            residuals[volunteer][subject] += 2 * (score - average) * weight
    return VolunteerVariance(x=sum_cross_products(residuals, math.inf), j=0, **measure_work_shares(rows))


def compute_degrees_of_freedom(subject_variance, cluster_count, volunteer_variance, effective_volunteer_count):
    """Return the Welch-Satterthwaite degrees of freedom of the sum of the two variances."""
    subject_term = subject_variance**2 / (cluster_count - 1)
    volunteer_term = volunteer_variance**2 / max(effective_volunteer_count - 1, 1)
    return (subject_variance + volunteer_variance) ** 2 / (subject_term + volunteer_term)


def compute_subject_variance(values, min_value, clusters=None):
    """Return A and C for `values`, padded with `min_value` and 1. `clusters` has each value's cluster, or None."""
    padded_values = [*map(float, values), min_value, 1]
    padded_mean, residuals_by_cluster = mean(padded_values), defaultdict(list)
    for index, (value, cluster) in enumerate(zip_longest(padded_values, clusters or [])):
        residuals_by_cluster[("lone", index) if cluster is None else cluster].append(value - padded_mean)
    value_count = len(padded_values)
    cluster_count = value_count**2 / sum(len(residuals) ** 2 for residuals in residuals_by_cluster.values())
    squared_residuals = sum(sum(residuals) ** 2 for residuals in residuals_by_cluster.values())
    clustered_variance = cluster_count / (cluster_count - 1) * squared_residuals / value_count**2
    return max(variance(padded_values) / value_count, clustered_variance), cluster_count


def compute_padded_t_interval(
    values, min_value=0, volunteer_variance=0, effective_volunteer_count=1, tail_probability=0.025, clusters=None
):
    """Return the t interval for the mean of `values`, padded with `min_value` and 1."""
    padded_values = [*map(float, values), min_value, 1]
    subject_variance, cluster_count = compute_subject_variance(values, min_value, clusters)
    degrees_of_freedom = compute_degrees_of_freedom(
        subject_variance, cluster_count, volunteer_variance, effective_volunteer_count
    )
    standard_error = math.sqrt(subject_variance + volunteer_variance)
    half_width = stats.t.isf(tail_probability, degrees_of_freedom) * standard_error
    return Interval(
        low=max(min_value, mean(padded_values) - half_width),
        high=min(1, mean(padded_values) + half_width),
        standard_error=standard_error,
        degrees_of_freedom=degrees_of_freedom,
    )


def compute_power_multiplier(tail_probability, degrees_of_freedom):
    """Return the difference that is detectable with 80% power, in standard errors."""
    return stats.t.isf(tail_probability, degrees_of_freedom) + stats.t.isf(0.2, degrees_of_freedom)


def compute_subjects_needed(
    differences, volunteer_variance, effective_volunteer_count, tail_probability, effect_size, clusters=None
):
    """Return the smallest subject count at which `effect_size` is detectable, or None.

    The search tries every count up to 3,000 and every 100th up to 100,000.
    """
    subject_counts = np.r_[1:3000, 3000:100_001:100]
    padded_count = len(differences) + 2
    subject_variance, cluster_count = compute_subject_variance(differences, -1, clusters)
    sample_variance = max(subject_variance * padded_count, effect_size * (1 - effect_size))
    cluster_counts = np.maximum(cluster_count * (subject_counts + 2) / padded_count, 1.1)
    subject_variances = sample_variance / subject_counts
    degrees_of_freedom = compute_degrees_of_freedom(
        subject_variances, cluster_counts, volunteer_variance, effective_volunteer_count
    )
    standard_errors = np.sqrt(subject_variances + volunteer_variance)
    detectable_differences = compute_power_multiplier(tail_probability, degrees_of_freedom) * standard_errors
    return next(iter(subject_counts[detectable_differences <= effect_size]), None)


def find_weighted_leading_choices(rows):
    """Return each subject's sorted leading choices when votes are weighted by their volunteer's squared error."""
    votes, errors_by_volunteer = group_choices_by_subject(rows), defaultdict(list)
    for subject, volunteer, choice in rows:
        shares = {label: Fraction(count, len(votes[subject])) for label, count in Counter(votes[subject]).items()}
        if len(votes[subject]) > 1:
            squared_error = sum(((label == choice) - share) ** 2 for label, share in shares.items())
            errors_by_volunteer[volunteer].append(squared_error)
    mean_error = mean(error for errors in errors_by_volunteer.values() for error in errors)
    weights_by_subject = defaultdict(Counter)
    for subject, volunteer, choice in rows:
        errors = errors_by_volunteer[volunteer]
        weight = round((15 + len(errors)) / (15 + sum(errors) / mean_error), 6) if mean_error else 1
        weights_by_subject[subject][choice] += weight
    return {subject: sorted(find_leading_choices(weights)) for subject, weights in weights_by_subject.items()}


def generate_random_campaign(rng, max_votes=7):
    """Return a campaign with few votes per subject and few labels, so that ties are common. D is never a target."""
    targets = {f"s{index}": rng.choice("ABC") for index in range(rng.randint(1, 30))}
    votes = {subject: rng.choices("ABCD", k=rng.randint(1, max_votes)) for subject in targets}
    votes["s0"][0] = targets["s0"]  # a campaign in which no vote matches any target is rejected
    return RandomCampaign(votes, targets)
