"""Write logs with the real inspect-ai and its mock model, into one subdirectory of `sys.argv[1]` per scenario."""

import math
import sys
from collections import Counter
from pathlib import Path

from inspect_ai import Task, eval, eval_retry, task
from inspect_ai.dataset import Sample
from inspect_ai.log import ProvenanceData, invalidate_samples, write_eval_log
from inspect_ai.model import GenerateConfig, ModelOutput, ModelUsage, get_model
from inspect_ai.scorer import choice, exact, includes, match, model_graded_qa, pattern
from inspect_ai.solver import generate, multiple_choice

CHOICES = {1: ["Sensitive", "Other", "Resistant"], 2: ["Sensitive", "Resistant"], 3: ["Sensitive", "Resistant"]}
SPECTRAL_CLASSES = {1: "O", 2: "B", 3: "A", 4: "F"}
call_counts = Counter()


def build_model_output(text):
    output = ModelOutput.from_content("mockllm/model", text)
    # Without `usage`, Inspect downloads a tokenizer.
    output.usage = ModelUsage(input_tokens=1, output_tokens=1, total_tokens=2)
    return output


def create_mock_model(respond):
    """Return a mock model whose completion is `respond(prompt)`."""

    def generate_output(messages, *_):
        return build_model_output(respond(messages[-1].text))

    return get_model("mockllm/model", custom_outputs=generate_output, memoize=False)


def write_log(scenario, task, respond, **options):
    """Evaluate `task` with a mock model that calls `respond`, and return the log."""
    model = create_mock_model(respond)
    (log,) = eval(task, model=model, log_dir=f"{sys.argv[1]}/{scenario}", display="none", **options)
    return log


def echo_prompt(prompt):
    return prompt


def respond_with_mixed_accuracy(prompt):
    """Answer subject 1 correctly, answer subject 2 correctly on every other call, and raise for subject 3."""
    subject_id = next(subject_id for subject_id in CHOICES if f"subject {subject_id}" in prompt)
    call_counts[subject_id] += 1
    if subject_id == 3:
        raise RuntimeError("a made-up failure")
    label = "Sensitive" if subject_id == 2 and call_counts[subject_id] % 2 else "Resistant"
    answer = "ABC"[CHOICES[subject_id].index(label)] if "LETTER" in prompt else label
    return f"Let me look.\nANSWER: {answer}"


def echo_with_one_failure(prompt):
    """Return `prompt`, but raise the first time that it is "A"."""
    if prompt == "A" and not call_counts["failed"]:
        call_counts["failed"] = 1
        raise RuntimeError("a made-up failure")
    return prompt


def create_echo_task(scorer=None, subject_ids=SPECTRAL_CLASSES, has_ids=True, **sample_fields):
    """Return a task in which each sample's prompt equals its target."""
    samples = []
    for subject_id in subject_ids:
        label = SPECTRAL_CLASSES[subject_id]
        samples.append(Sample(id=subject_id if has_ids else None, input=label, target=label, **sample_fields))
    return Task(dataset=samples, scorer=scorer or exact())


@task
def create_task_with_arguments(
    tutorial=True, style="terse", api_key="sk-made-up", login="made-up", pin=1234, data="/home/made-up/x.csv"
):
    samples = [Sample(id=subject_id, input=label, target=label) for subject_id, label in SPECTRAL_CLASSES.items()]
    config = GenerateConfig(temperature=0.5, extra_headers={"Authorization": "sk-made-up"})
    return Task(dataset=samples, config=config)


if __name__ == "__main__":  # `eval_retry` imports this file again
    for log_format in ("json", "eval"):
        for has_choices in (True, False):
            samples = [
                Sample(
                    id=subject_id,
                    input=f"subject {subject_id}",
                    choices=choices if has_choices else None,
                    target=["A", "B"],
                )
                for subject_id, choices in CHOICES.items()
            ]
            solver, scorer = (multiple_choice(), choice()) if has_choices else (generate(), pattern(r"ANSWER: (\w+)"))
            two_epoch_task = Task(dataset=samples, solver=solver, scorer=scorer, epochs=2)
            write_log(
                "two_epochs", two_epoch_task, respond_with_mixed_accuracy, log_format=log_format, fail_on_error=False
            )
        write_log("nan", create_echo_task(metadata={"cost": math.nan}), echo_prompt, log_format=log_format)

    write_log("failed", create_echo_task(), echo_with_one_failure, max_samples=1)
    log = write_log("invalidated", create_echo_task(), echo_prompt)
    write_eval_log(invalidate_samples(log, [log.samples[0].uuid], ProvenanceData(author="made-up")))
    write_log("sample_limit", create_echo_task(), echo_prompt, limit=2)
    write_log("letter_choices", create_echo_task(choices=["O", "B", "A", "F"]), echo_prompt)
    write_log("automatic_ids", create_echo_task(subject_ids=[2, 3, 4, 1], has_ids=False), echo_prompt)
    write_log(
        "two_capture_groups",
        create_echo_task(pattern(r"Not (\w), but (\w)")),
        lambda target: f"Not {target}, but {'B' if target == 'O' else 'O'}",
    )
    for scorer in (match(), includes(), model_graded_qa(model=create_mock_model(lambda _: "GRADE: C"))):
        write_log(
            "verbose",
            create_echo_task(scorer),
            lambda target: target if target == "O" else f"It is bright.\nANSWER: {target}",
        )
    for effort, tutorial in (("low", True), ("high", False)):
        write_log(
            "settings", create_task_with_arguments(tutorial), echo_prompt, reasoning_effort=effort, max_connections=3
        )

    # `eval_retry` reconstructs the model from the log's `model_args`.
    call_counts.clear()
    failed_log = write_log("retried", create_task_with_arguments(), echo_with_one_failure, max_samples=1)
    failed_log.eval.model_args = {"custom_outputs": [build_model_output("A"), build_model_output("A")]}
    eval_retry(
        failed_log,
        log_dir=str(Path(sys.argv[1], "retried")),
        display="none",
        max_samples=1,
        extra_headers={"Authorization": "x"},
    )
