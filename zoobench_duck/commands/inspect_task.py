"""The Inspect task zoobench_duck/campaign. It has no scorer: `compare` scores the answers in its log."""

from pathlib import Path

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageUser, Content, ContentImage, ContentText

from zoobench_duck.commands.sessions import open_session
from zoobench_duck.config.campaign import CAMPAIGN_FILE, Campaign, load_campaign
from zoobench_duck.errors import InputError
from zoobench_duck.options import Options
from zoobench_duck.output.formatting import sanitize_lines
from zoobench_duck.output.image_metadata import read_public_image
from zoobench_duck.readers import images
from zoobench_duck.readers.guides import GuideImage, read_guide
from zoobench_duck.results.frozen import require_images_unchanged

DEFAULT_QUESTION = "Which label fits this subject?"
INSTRUCTION = 'End your reply with a last line of the form "ANSWER: label", with exactly one of those labels.'
SET_INSTRUCTION = (
    'End your reply with a last line of the form "ANSWER: label". If several of those labels apply, list them all'
    ' in JSON: ANSWER: ["label", "another label"]'
)
ANSWER_PATTERN = (
    r"(?m)(?:ANSWER|^[#>* \t-]*(?i:(?:final )?answer))"  # in capitals anywhere, or in any case at a line's start
    r"(?:\*\*)?:(?:\*\*)?\s*(?:\*\*)??"  # the colon, and any bold marks
    r"(\*?[^*\s].*?|\*+)"  # the label, which can itself be a rating in stars
    r"(?:\*\*\.?)?[ \t\r]*$"
)
"""The log stores this pattern for `compare`, which takes its last match."""


@task(name="campaign")
def campaign_task(campaign: str, tutorial: bool | None = None, field_guide: bool = False) -> Task:
    """Ask a model for the label of each subject of a zoobench-duck campaign.

    Args:
        campaign: The campaign's directory.
        tutorial: Whether the model is shown the tutorial. By default it is, if there is one.
        field_guide: Whether the model is shown the field guide.
    """
    try:
        loaded_campaign = load_campaign(str(campaign))
        if tutorial is None:
            tutorial = bool(loaded_campaign.settings.prompt.tutorial)
        guide_flags = {"tutorial": tutorial, "field_guide": field_guide}
        samples = _build_samples(
            loaded_campaign,
            [
                part
                for key, is_shown in guide_flags.items()
                for part in _build_guide_content(loaded_campaign, key, is_shown)
            ],
        )
    except InputError as error:
        raise SystemExit(f"Error: {sanitize_lines(error)}") from None
    hashes = loaded_campaign.draw.images if loaded_campaign.draw else {}
    return Task(
        dataset=samples, metadata={"zoobench_duck": {"extract": ANSWER_PATTERN, "images": hashes, **guide_flags}}
    )


def _build_guide_content(campaign: Campaign, key: str, is_shown: object) -> list[Content]:
    if not isinstance(is_shown, bool):
        raise InputError(f"{key} must be true or false, got {is_shown!r}. Pass -T {key}=true or -T {key}=false.")
    name = getattr(campaign.settings.prompt, key)
    if not is_shown:
        return []
    if not name:
        raise InputError(
            f"{campaign.directory / CAMPAIGN_FILE} has no {key} under [prompt]. Add one, or pass -T {key}=false."
        )
    content: list[Content] = [ContentText(text=f"The project's {key.replace('_', ' ')}:")]
    for part in read_guide(campaign.directory, name).parts:
        content.append(_build_image(part.source) if isinstance(part, GuideImage) else ContentText(text=part))
    return content


def _build_samples(campaign: Campaign, guides: list[Content]) -> list[Sample]:
    """The subject's id is only in the log. Inspect sends an image's bytes, and never its name or URL."""
    require_images_unchanged(campaign)
    with open_session(campaign, Options()) as session:
        subjects, labels = session.fetch_table("subject_images"), session.fetch_table("offered_labels")
    label_list = "\n".join(f"- {row['label']}" for row in labels)
    instruction = SET_INSTRUCTION if campaign.scorer.takes_sets else INSTRUCTION
    question = (
        f"{campaign.settings.prompt.question or DEFAULT_QUESTION}\n\nThe labels are:\n{label_list}\n\n{instruction}"
    )
    samples = []
    for subject in subjects:
        subject_images = [
            _build_image(source)
            for source in _resolve_subject_images(campaign, subject["subject_id"], subject["images"])
        ]
        content = [*guides, ContentText(text="The subject to classify:"), *subject_images, ContentText(text=question)]
        samples.append(Sample(id=subject["subject_id"], input=[ChatMessageUser(content=content)]))
    return samples


def _build_image(source: str | Path) -> ContentImage:
    """Inspect embeds the image in its log, so a file with metadata is replaced by a copy without it."""
    if isinstance(source, str):
        return ContentImage(image=source)
    image = read_public_image(source)
    if not image:
        raise InputError(
            f"{source} is not a PNG, JPEG, GIF or WebP image, despite its extension."
            " Convert it to one of those formats."
        )
    return ContentImage(image=image.data_uri if image.original_hash else str(source))


def _resolve_subject_images(campaign: Campaign, subject_id: str, names: list[str]) -> list[str | Path]:
    """Return the subject's images in order, without videos and other media."""
    sources: list[str | Path] = []
    for name in names:
        if source := name if images.is_image_url(name) else images.find_local_image(campaign.directory, name):
            sources.append(source)
        elif not images.NON_IMAGE_MEDIA_PATTERN.search(name):
            raise InputError(
                f"the image {name} of subject {subject_id} is not a PNG, JPEG, GIF or WebP file inside"
                f" {campaign.directory}. Put it there, or correct the targets' image column."
            )
    if not sources:
        raise InputError(
            f"subject {subject_id} has no image to show a model. Add an image column to the targets, with URLs or"
            " with paths relative to the campaign directory."
        )
    return sources
