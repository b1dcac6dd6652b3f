// What the user has chosen, and the tasks that follow from each change.

const state = {
  method: "",
  data: null, // a File
  isMadeHere: false, // pasted or an example, so the user has no such file
  example: "",
  attached: new Map(), // other files, by name
  revision: 0,
  headings: [],
};

const methodForm = { prefix: "option-", values: {}, onChange: refresh, attach };
const classForm = { prefix: "exercise-", values: {}, onChange: clearExercises, attach };
const chosenMethod = () => language().methods.find((method) => method.name === state.method);

// Asking Python

function ask(task, details = {}, onNews = () => {}) {
  const request = {
    lang: document.documentElement.lang,
    method: state.method,
    data: state.data?.name ?? "",
    example: state.example,
    revision: state.revision,
    values: methodForm.values,
    ...details,
  };
  const files = [...state.attached.values(), state.data].filter(Boolean);
  return python.send({ task, request, files }, (news) => {
    if (news.share) byId("progress").value = news.share;
    onNews(news);
  });
}

const failureIn = (refusalId) => (error, text) => drawFailure(error, text, refusalId);

function drawFailure(error, text, refusalId) {
  if (byId("outcome").ariaBusy) clearResults();
  if (error instanceof Cancelled) {
    const again = element("button", { id: "again", className: "link", onclick: refresh }, say("again"));
    const needsResults = state.data && byId("download").hidden;
    show(
      refusalId,
      element("p", { className: "pointer", role: "status" }, say("cancelled"), " ", needsResults && again),
    );
    byId("again")?.focus();
    return;
  }
  const cause = element("code", {}, error.message.trim().split("\n").pop());
  show(refusalId, element("p", { className: "refusal", role: "alert" }, text, " ", cause));
}

function cancel() {
  byId("example").value = state.example;
  cancelTasks();
}

// The table and its clusters

function refresh() {
  show("workbook-files");
  clearExercises();
  if (!state.data || waiting.at(-1)?.activity === "clustering") return;
  byId("outcome").ariaBusy = "true";
  enqueue("clustering", failureIn("results-refusal"), look);
}

async function look() {
  let hasTable = false;
  const answer = await ask("look", {}, ({ command, table }) => {
    if (command) drawCommand("command", command, state.isMadeHere && state.data);
    if (table) showTable(table);
    hasTable ||= Boolean(table);
  });
  if (isWaiting("clustering")) return; // it is out of date already
  clearResults();
  if (!hasTable) showTable(null);
  if (answer.outcome) {
    drawOutcome(answer.outcome);
    byId("download").hidden = false;
  } else if (answer.wanted) {
    showBeside(methodForm.prefix + answer.wanted.field, say("needed"), "wanted");
    show("outcome", element("p", { className: "empty" }, answer.wanted.text));
  } else if (answer.refusal.field || !answer.refusal.in_reading) {
    drawRefusal(answer.refusal, methodForm.prefix, "results-refusal");
  } else {
    drawRefusal(answer.refusal, methodForm.prefix, "table-refusal");
    show("outcome", element("p", { className: "empty" }, say("no_results")));
  }
}

function clearResults() {
  clearMessages(methodForm.prefix);
  for (const id of ["outcome", "table-refusal", "results-refusal", "workbook-files"]) show(id);
  byId("outcome").ariaBusy = null;
  byId("download").hidden = true;
}

function showTable(table) {
  state.headings = table?.columns.map((column) => column.heading) ?? [];
  offerColumns(state.headings);
  show("table-size", table?.size);
  if (table) drawTable(table, changeRole);
  else show("table");
}

function changeRole(column, role) {
  enqueue("reading", failureIn("table-refusal"), async () => {
    const { values } = await ask("role", { column, role });
    Object.assign(methodForm.values, values);
    drawForms();
    refresh();
  });
}

function downloadWorkbook() {
  enqueue("writing", failureIn("results-refusal"), async () => {
    show("results-refusal");
    const { files, refusal } = await ask("workbook");
    if (refusal) drawRefusal(refusal, methodForm.prefix, "results-refusal");
    else drawFiles("workbook-files", files, [])[0].click();
  });
}

// Exercises

function clearExercises() {
  clearMessages(classForm.prefix);
  for (const id of ["class-refusal", "class-files", "class-command"]) show(id);
}

function makeExercises() {
  clearExercises();
  if (!state.data) return drawRefusal({ text: say("no_table") }, classForm.prefix, "class-refusal");
  enqueue("writing", failureIn("class-refusal"), async () => {
    const answer = await ask("exercises", { exercise_values: classForm.values }, ({ command }) => {
      if (command) drawCommand("class-command", command, state.isMadeHere && state.data);
    });
    if (answer.refusal) drawRefusal(answer.refusal, classForm.prefix, "class-refusal");
    else drawFiles("class-files", answer.files, answer.lines);
  });
}

// The data

function useData(file, { isMadeHere = false, example = "", method = state.method, values = {} } = {}) {
  Object.assign(state, { data: file, isMadeHere, example, method, revision: state.revision + 1 });
  methodForm.values = values;
  byId("example").value = example;
  show("file-name", file.name);
  clearResults();
  showTable(null);
  drawMethods();
  refresh();
}

function usePasted(text) {
  byId("paste").value = "";
  if (text.trim()) useData(new File([text], say("pasted_file")), { isMadeHere: true });
}

function useExample(example) {
  if (!example) return;
  enqueue("reading", failureIn("table-refusal"), async () => {
    const { files, method, values } = await ask("example", { example });
    if (byId("example").value !== example) return; // other data was chosen meanwhile
    useData(files[0], { isMadeHere: true, example, method, values });
  });
}

// The name by which the command knows the file.
function attach(file) {
  const name = file.name === state.data?.name ? `2-${file.name}` : file.name;
  state.attached.set(name, new File([file], name));
  state.revision++;
  return name;
}

// The words and the forms

function useLanguage(code) {
  document.documentElement.lang = byId("language").value = code;
  for (const holder of document.querySelectorAll("[data-say]")) holder.textContent = say(holder.dataset.say);
  byId("language").ariaLabel = say("language");
  byId("paste").placeholder = say("paste_here");
  const example = byId("example").value;
  show("example", options([["", say("pick_example")], ...language().examples], example));
  state.method ||= language().methods[0].name;
  drawMethods();
  if (!state.data) {
    show("file-name", say("file_kinds"));
    show("table", element("p", { className: "empty" }, say("no_table")));
    show("outcome", element("p", { className: "empty" }, say("no_results")));
  }
  // An example's headings are in the language too.
  if (example) useExample(example);
  else refresh();
}

function browserLanguage() {
  const tags = navigator.languages.flatMap((tag) => [tag.toLowerCase(), tag.toLowerCase().split("-")[0]]);
  return CATALOGUE.codes[tags.find((tag) => tag in CATALOGUE.codes) ?? "en"];
}

function drawMethods() {
  const choices = language().methods.map(({ name, label }) => {
    const radio = element("input", {
      type: "radio",
      name: "method",
      id: `method-${name}`,
      checked: name === state.method,
    });
    radio.onchange = () => {
      state.method = name;
      drawForms();
      refresh();
    };
    return element("label", {}, radio, label);
  });
  show("methods", choices);
  drawForms();
}

function drawForms() {
  const method = chosenMethod();
  const hasExercises = method.exerciseFields.length > 0;
  show("method-help", method.help);
  drawFields(method.fields, ["reading", "main", "more"], methodForm);
  drawFields(method.exerciseFields, ["class", "class_more"], classForm);
  show("class-help", say(hasExercises ? "about_exercises" : "no_exercises"));
  byId("class-form").hidden = !hasExercises;
  offerColumns(state.headings);
}

// Starting

show("language", options(Object.entries(CATALOGUE.languages).map(([code, { words }]) => [code, words.language_name])));
useLanguage(browserLanguage());

byId("language").onchange = (event) => useLanguage(event.target.value);
byId("example").onchange = (event) => useExample(event.target.value);
byId("paste").onchange = (event) => usePasted(event.target.value);
byId("download").onclick = downloadWorkbook;
byId("make-exercises").onclick = makeExercises;
byId("cancel").onclick = cancel;
takeFiles(document.documentElement, byId("file"), (file) => useData(file));
document.addEventListener("paste", (event) => {
  if (event.target.matches("input:not([type])")) return;
  event.preventDefault();
  usePasted(event.clipboardData.getData("text/plain"));
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !byId("busy").hidden) cancel();
});

enqueue("starting", failureIn("table-refusal"), () => {});
