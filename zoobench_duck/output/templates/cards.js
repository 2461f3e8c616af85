// Render the confusion matrix and the subject cards. SQL computed and rounded every number.
const data = JSON.parse($("data").textContent);
const models = data.scorers.filter((scorer) => scorer.is_model);
const imageUrls = new Map(Object.entries(data.images));
const compareNatural = new Intl.Collator("en", { numeric: true }).compare;
const formatInteger = (value) => value.toLocaleString("en");
const formatCount = (count, noun) => `${formatInteger(count)} ${noun}${count === 1 ? "" : "s"}`;
const MAX_OTHER_CHOICES = 60, MAX_EXPANDED_MODELS = 3;

function renderConfusionMatrix(scorerKey) {
  const cells = data.confusion.filter((cell) => cell.scorer === scorerKey);
  const targets = [...new Set(cells.map((cell) => cell.target))].sort(compareNatural);
  const choicesByFrequency = [...cells].sort((a, b) => b.n_subjects - a.n_subjects).map((cell) => cell.choice);
  const allChoices = [...new Set([...targets, ...choicesByFrequency])];
  const choices = allChoices.slice(0, targets.length + MAX_OTHER_CHOICES);
  const cellsByTarget = Map.groupBy(cells, (cell) => cell.target);
  function createRow(target) {
    const cellByChoice = new Map(cellsByTarget.get(target).map((cell) => [cell.choice, cell]));
    return createElement("tr", {}, createElement("th", { scope: "row" }, target), ...choices.map((choice) => {
      const { share, grade, percent } = cellByChoice.get(choice) ?? {};
      const properties = { className: grade === "right" ? "right" : "", style: share ? `--heat: ${share}` : "" };
      return createElement("td", properties, percent);
    }));
  }
  const headerCells = choices.map((choice) => createElement("th", { scope: "col" }, createElement("span", {}, choice)));
  $("whose").textContent = `${data.scorers.find((scorer) => scorer.key === scorerKey).name}.`;
  $("confusion").classList.toggle("short-labels", choices.every((choice) => choice.length < 4));
  $("confusion").replaceChildren(
    createElement("caption", { hidden: allChoices.length === choices.length }, "The rarest choices are not shown."),
    createElement("thead", {},
      createElement("tr", {}, createElement("th", { scope: "col" }, "Target"), ...headerCells)),
    createElement("tbody", {}, ...targets.map(createRow)));
}

const GRADE_SYMBOLS = { right: "✓ ", partial: "~ ", wrong: "✗ " };

function formatGrade(grade) {
  return data.has_targets && grade ? GRADE_SYMBOLS[grade] : "";
}

// Return the keys of the models whose answers a card shows outside its collapsed <details> element.
function listExpandedModels(selectedKey) {
  return models.length > MAX_EXPANDED_MODELS ? [selectedKey] : models.map((model) => model.key);
}

function formatRunAnswers(run) {
  const formatters = { recognised: (entry) => entry.answer, excluded: (entry) => `${entry.answer} (excluded)` };
  return {
    answers: run.answers.map((entry) => formatters[entry.status]?.(entry) ?? `(${entry.status})`),
    responses: run.answers
      .filter((entry) => entry.response && !(entry.status in formatters && entry.response === entry.answer))
      .map((entry) => entry.response),
  };
}

function createAnswerElements(subject, modelKey) {
  const run = subject.runs[modelKey], { answers, responses } = formatRunAnswers(run);
  return [
    createElement("p", {}, `${formatGrade(run.grade)}${modelKey}: `, createElement("b", {}, answers.join(", "))),
    ...responses.map((response) => createElement("blockquote", {}, response)),
  ];
}

// Return the text that a search matches against: what the card of `subject` shows, in lower case.
function buildSearchText(subject, modelKey) {
  const formattedRuns = listExpandedModels(modelKey).map((key) => formatRunAnswers(subject.runs[key]));
  const choices = subject.votes.map((vote) => vote.choice);
  const runTexts = formattedRuns.flatMap(({ answers, responses }) => [...answers, ...responses]);
  return [subject.subject_id, subject.target, ...choices, ...runTexts].join("\n").toLowerCase();
}

const createImagePlaceholder = (name) => createElement("p", { className: "missing" }, `Image not shown: ${name}`);

function createImage(subject, name, frameIndex) {
  const alt = `Subject ${subject.subject_id}, image ${frameIndex + 1}`;
  const image = createElement("img", { loading: "lazy", alt, src: imageUrls.get(name) });
  image.onerror = () => image.replaceWith(createImagePlaceholder(name));
  return image;
}

function createMediaElements(subject) {
  const displayableNames = subject.images.filter((name) => imageUrls.has(name));
  const createFrames = () => displayableNames.map((name, frameIndex) => createImage(subject, name, frameIndex));
  function openViewer() {
    $("viewed").textContent = subject.subject_id;
    $("frames").replaceChildren(...createFrames());
    $("viewer").showModal();
  }
  return [
    displayableNames.length > 0 && createElement(
      "button", { className: "frames", title: "Show at full size", onclick: openViewer }, ...createFrames()),
    ...subject.images.filter((name) => !imageUrls.has(name)).map((name) => (data.media_urls.includes(name)
      ? createElement("p", {}, createElement("a", { href: name }, "Video or other media"))
      : createImagePlaceholder(name))),
  ];
}

function createCard(subject, modelKey, url) {
  const voteItems = subject.votes.map(({ choice, n: voteCount, grade }) => createElement(
    "li",
    { className: data.has_targets && grade === "right" ? "target" : "", style: `--share: ${voteCount / subject.n_votes}` },
    createElement("span", {}, choice), createElement("span", {}, formatCount(voteCount, "vote"))));
  const expandedKeys = listExpandedModels(modelKey);
  const collapsedModels = models.filter((model) => !expandedKeys.includes(model.key));
  const details = createElement("details", {}, createElement("summary", {}, "Other models"));
  function appendCollapsedAnswers() {
    details.append(...collapsedModels.flatMap((model) => createAnswerElements(subject, model.key)));
  }
  details.addEventListener("toggle", appendCollapsedAnswers, { once: true });
  return createElement("article", { className: "card" },
    createElement("h3", {}, createElement("a", { href: url, title: "A link to this subject" }, subject.subject_id)),
    ...createMediaElements(subject),
    subject.target && createElement("p", {}, "Target: ", createElement("b", {}, subject.target)),
    createElement("ul", { ariaLabel: "Votes" }, ...voteItems),
    createElement("p", {},
      `Volunteers' ${data.measure.toLowerCase()}: ${subject.percent}% over ${formatCount(subject.n_votes, "vote")}`),
    createElement("p", {}, `${formatGrade(subject.plurality_grade)}Plurality: `,
      createElement("b", {}, subject.plurality.join(" / "))),
    ...expandedKeys.flatMap((key) => createAnswerElements(subject, key)),
    collapsedModels.length > 0 && details);
}

$("close").onclick = () => $("viewer").close();
