"""The three methods. sql/method/reference/ has a directory for each; docs/method.md explains them."""

from dataclasses import dataclass

BASELINES = ("average_volunteer", "volunteer_plurality", "permutation_reference")
HUMAN_BASELINES = ("average_volunteer", "volunteer_plurality")


@dataclass(frozen=True)
class Method:
    name: str
    version: int
    """Incremented when the method's semantics change. tests/golden/ holds each version's results."""
    has_targets: bool
    """If False, votes are scored against each other."""
    has_independent_targets: bool
    """Whether the targets are independent of the votes, so that the plurality can be scored against them."""
    measure: str
    caveat: str | None
    verdict_prefix: str
    """The prefix of each verdict sentence, so that none is quoted as accuracy."""
    latest_change: str = ""
    """Why a result of an earlier version is stale."""

    @property
    def derives_targets(self) -> bool:
        return self.has_targets and not self.has_independent_targets


DIRECT_TARGET = Method(
    name="direct_target",
    version=1,
    has_targets=True,
    has_independent_targets=True,
    measure="Score",
    caveat=None,
    verdict_prefix="",
)
LEAVE_ONE_OUT = Method(
    name="leave_one_out",
    version=2,
    has_targets=False,
    has_independent_targets=False,
    measure="Agreement",
    caveat="There is no independent target: scores are agreement with the other volunteers, not accuracy.",
    verdict_prefix="In agreement with the other volunteers, not accuracy, ",
    latest_change="a vote is no longer compared with its own volunteer's repeats",
)
CONSENSUS_TARGET = Method(
    name="consensus_target",
    version=1,
    has_targets=True,
    has_independent_targets=False,
    measure="Score",
    caveat="The targets are volunteer-derived, and choosing subjects by agreement inflates the scores."
    " They cannot be compared with scores against independent targets.",
    verdict_prefix="Against volunteer-derived targets, ",
)
METHODS = {method.name: method for method in (DIRECT_TARGET, LEAVE_ONE_OUT, CONSENSUS_TARGET)}
