// Filter, sort and paginate the subjects. The URL holds all view state, and the controls are set from it.
const PAGE_SIZE = 100;
const subjects = data.subjects.sort((a, b) => compareNatural(a.subject_id, b.subject_id));

// Each filter receives a subject and the selected model's answers to it.
const isRight = (grade) => grade === "right";
const FILTERS = {};
if (models.length && data.has_independent_targets) {
  FILTERS["Model wrong, crowd right"] = (subject, run) => !isRight(run.grade) && isRight(subject.plurality_grade);
  FILTERS["Model right, crowd wrong"] = (subject, run) => isRight(run.grade) && !isRight(subject.plurality_grade);
  FILTERS["Both right"] = (subject, run) => isRight(run.grade) && isRight(subject.plurality_grade);
  FILTERS["Both wrong"] = (subject, run) => !isRight(run.grade) && !isRight(subject.plurality_grade);
} else if (data.has_independent_targets) {
  FILTERS["Crowd right"] = (subject) => isRight(subject.plurality_grade);
  FILTERS["Crowd wrong"] = (subject) => !isRight(subject.plurality_grade);
} else if (models.length) {  // without independent targets, the plurality cannot be wrong
  FILTERS["Model gives the crowd's answer"] = (subject, run) => run.is_leading;
  FILTERS["Model gives another answer"] = (subject, run) => !run.is_leading;
}
FILTERS["Crowd tied"] = (subject) => subject.plurality.length > 1;
if (models.length) {
  FILTERS["Blank or unrecognised answer"] = (subject, run) => run.has_unread_answer;
}
const COMPARATORS = {
  "Subject": () => 0,
  "Target": (a, b) => compareNatural(a.target, b.target),
  "Hardest for volunteers": (a, b) => a.score - b.score,
  "Easiest for volunteers": (a, b) => b.score - a.score,
  "Most votes": (a, b) => b.n_votes - a.n_votes,
};

// Each menu's options, as [value, label]. The first is the default, which the URL omits.
const valuesToOptions = (values) => values.map((value) => [value, value]);
const scorersToOptions = (scorers) => scorers.map((scorer) => [scorer.key, scorer.name]);
const classNames = [...new Set(subjects.map((subject) => subject.target))].filter(Boolean).sort(compareNatural);
const MENUS = {
  class: [["", "All"], ...valuesToOptions(classNames)],
  model: scorersToOptions(models),
  who: [["", "All"], ...valuesToOptions(Object.keys(FILTERS))],
  sort: valuesToOptions(Object.keys(COMPARATORS)),
};
if ($("scorer")) {
  MENUS.scorer = scorersToOptions(
    [...data.scorers].sort((a, b) => (b.key === "average_volunteer") - (a.key === "average_volunteer")));
}
const NO_FILTER = { search: "", class: "", who: "", subject: "", page: "1" };
const DEFAULTS = { ...NO_FILTER };
for (const [id, options] of Object.entries(MENUS)) {
  DEFAULTS[id] = options[0]?.[0] ?? "";
  setMenuOptions(id, options);
}

function setMenuOptions(id, options) {
  $(id).replaceChildren();
  for (const [value, label] of options) $(id).append(createElement("option", { value }, label));
  $(id).parentNode.hidden = options.length < 2;
}

// A URL may predate the page and name a model or a class that no longer exists. Such values are ignored.
function parseViewFromUrl() {
  const view = { ...DEFAULTS }, ignoredValues = [];
  for (const [key, value] of new URLSearchParams(location.search)) {
    if (!Object.hasOwn(view, key)) continue;
    if (!Object.hasOwn(MENUS, key) || MENUS[key].some(([optionValue]) => optionValue === value)) view[key] = value;
    else ignoredValues.push(`“${value}”`);
  }
  if (view.subject) Object.assign(view, NO_FILTER, { subject: view.subject });
  return { view, ignoredValues };
}

// The default model is the best one, and so can change. The URL includes it whenever the view depends on it.
function buildUrl(view, sectionId) {
  const needsModel = Boolean(view.model && (view.who || view.search || view.subject));
  const parameters = Object.entries(view)
    .filter(([key, value]) => value !== DEFAULTS[key] || (key === "model" && needsModel));
  return `?${new URLSearchParams(parameters)}#${sectionId}`;
}

function selectSubjects(view) {
  if (view.subject) return subjects.filter((subject) => subject.subject_id === view.subject);
  const searchTerms = view.search.toLowerCase().split(/\s+/).filter(Boolean);
  function hasSearchTerms(subject) {
    if (subject.searchCache?.model !== view.model) {
      subject.searchCache = { model: view.model, text: buildSearchText(subject, view.model) };
    }
    return searchTerms.every((term) => subject.searchCache.text.includes(term));
  }
  return subjects.filter((subject) => (!view.class || subject.target === view.class)
    && (!view.who || FILTERS[view.who](subject, subject.runs?.[view.model]))
    && (searchTerms.length === 0 || hasSearchTerms(subject))).sort(COMPARATORS[view.sort]);
}

// Describe `view` in text, for print and for small screens, where the menus truncate long names.
function describeView(view) {
  const parts = view.subject ? [`Subject: ${view.subject}`] : [
    view.search && `Search: ${view.search}`, view.class && `Class: ${view.class}`, view.who,
    view.sort !== DEFAULTS.sort && `Sorted by: ${view.sort.toLowerCase()}`,
  ];
  if (view.who || models.length > MAX_EXPANDED_MODELS) parts.push(view.model && `Model: ${view.model}`);
  return parts.filter(Boolean).map((part) => `${part}.`).join(" ");
}

let currentView = {};
function renderView() {
  const { view, ignoredValues } = parseViewFromUrl();
  const matches = selectSubjects(view), pageCount = Math.ceil(matches.length / PAGE_SIZE);
  const page = Math.max(1, Math.min(pageCount, parseInt(view.page) || 1)), startIndex = (page - 1) * PAGE_SIZE;
  view.page = String(page);
  setMenuOptions("page", Array.from({ length: pageCount }, (_, index) => [index + 1, `${index + 1} of ${pageCount}`]));
  for (const id of [...Object.keys(MENUS), "search", "page"]) $(id).value = view[id];
  if (view.scorer !== currentView.scorer) renderConfusionMatrix(view.scorer);
  const pageSubjects = matches.slice(startIndex, startIndex + PAGE_SIZE);
  const buildSubjectUrl = (subject) => buildUrl({ subject: subject.subject_id, model: view.model }, "subjects");
  $("cards").replaceChildren(
    ...pageSubjects.map((subject) => createCard(subject, view.model, buildSubjectUrl(subject))));
  const rangeText = pageCount > 1
    ? `, showing ${formatInteger(startIndex + 1)} to ${formatInteger(startIndex + pageSubjects.length)}`
    : "";
  $("count").textContent =
    `${formatInteger(matches.length)} of ${formatCount(subjects.length, "subject")}${rangeText}.`;
  $("filter").textContent = describeView(view);
  $("ignored").textContent = ignoredValues.length
    ? `The address asks for ${ignoredValues.join(" and ")}, which this page does not have.`
    : "";
  $("all").href = buildUrl({ ...view, ...NO_FILTER }, "subjects");
  $("all").hidden = matches.length === subjects.length;
  $("pager").hidden = pageCount < 2;
  $("previous").disabled = page === 1;
  $("next").disabled = page >= pageCount;
  currentView = view;
}

// Each change adds a history entry, except that consecutive keystrokes in the search box share one.
function updateView(changes, sectionId = "subjects") {
  const url = buildUrl({ ...currentView, ...changes }, sectionId), isTyping = Boolean(changes.search);
  if (isTyping && history.state?.isTyping) history.replaceState({ isTyping }, "", url);
  else history.pushState({ isTyping }, "", url);
  renderView();
}

function goToPage(page) {
  updateView({ page: String(page) });
  $("status").focus({ preventScroll: true });
  $("subjects").scrollIntoView();
}

for (const id of ["search", "class", "who", "sort"]) {
  $(id).oninput = () => updateView({ [id]: $(id).value, subject: "", page: "1" });
}
$("model").oninput = () =>
  updateView({ model: $("model").value, page: currentView.who || currentView.search ? "1" : currentView.page });
$("page").oninput = () => updateView({ page: $("page").value });
$("previous").onclick = () => goToPage(Number(currentView.page) - 1);
$("next").onclick = () => goToPage(Number(currentView.page) + 1);
if ($("scorer")) $("scorer").oninput = () => updateView({ scorer: $("scorer").value }, "classes");
addEventListener("popstate", renderView);
addEventListener("pageshow", (event) => event.persisted && renderView());
renderView();
