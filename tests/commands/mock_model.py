"""A model provider for Inspect that logs every request, and looks up each image's label by its data URL."""

import json
import os
from pathlib import Path

from inspect_ai.model import ModelAPI, ModelOutput, ModelUsage, modelapi

REQUEST_LOG_PATH = Path(os.environ["MOCK_REQUEST_LOG"])
LABELS_BY_DATA_URL = json.loads(Path(os.environ["MOCK_LABELS"]).read_text())
RESPONSE_TEMPLATES = [
    "Let me see.\nANSWER: {}",
    "**Answer:** {}.",
    "ANSWER: no\nOn second thoughts,\n**ANSWER: {}**\n",
]


@modelapi(name="mock")
class MockModelAPI(ModelAPI):
    def __init__(self, model_name, **options):
        super().__init__(model_name, config=options["config"])

    async def generate(self, **request):
        parts = [part for message in request["input"] for part in message.content]
        with REQUEST_LOG_PATH.open("a") as log_file:
            print(json.dumps([part.image if part.type == "image" else part.text for part in parts]), file=log_file)
        data_url = [part.image for part in parts if part.type == "image"][-1]
        # The number of base64 blocks selects the template, so that the response format varies between subjects.
        template = RESPONSE_TEMPLATES[len(data_url) // 4 % len(RESPONSE_TEMPLATES)]
        output = ModelOutput.from_content("mock", template.format(LABELS_BY_DATA_URL[data_url]))
        output.usage = ModelUsage(input_tokens=1, output_tokens=1, total_tokens=2)
        return output
