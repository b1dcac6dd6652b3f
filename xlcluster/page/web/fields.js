// The controls for the fields that xlcluster/page/form.py describes.
// A form is { prefix, values, onChange(), attach(file) }. `prefix` keeps its ids apart from the other form's.

const CONTROLS = {
  switch: (field, value, set) =>
    element("input", { type: "checkbox", checked: value === true, onchange: (event) => set(event.target.checked) }),

  choice: (field, value, set) => choiceOf(field.choices, field, value, set),

  // Not type="number": Python judges the value, and takes a decimal comma too.
  number: (field, value, set) =>
    element("input", { value, inputMode: "decimal", oninput: (event) => set(event.target.value) }),

  text: (field, value, set) =>
    element("input", { value, placeholder: field.placeholder, onchange: (event) => set(event.target.value) }),

  column: (field, value, set) => choiceOf([], field, value, set),

  columns: (field, value, set) => CONTROLS.text(field, value, set),

  file: (field, value) => element("input", { type: "file" }),
};

function choiceOf(choices, field, value, set) {
  const select = element("select", { onchange: () => set(select.value) });
  fillChoices(select, choices, field.required, value);
  return select;
}

function fillChoices(select, choices, isRequired, value) {
  const unlisted = value && !choices.some(([known]) => known === value) ? [[value, value]] : [];
  select.replaceChildren(...options([["", isRequired ? "" : say("usual")], ...choices, ...unlisted], value));
}

function drawFields(fields, places, form) {
  for (const place of places) {
    const placed = fields.filter((field) => field.place === place);
    show(
      `fields-${place}`,
      placed.map((field) => drawField(field, form)),
    );
  }
}

function drawField(field, form) {
  const id = form.prefix + field.name;
  const set = (value) => {
    form.values[field.name] = value;
    form.onChange();
  };
  const control = CONTROLS[field.control](field, form.values[field.name] ?? "", set);
  Object.assign(control, { id, required: field.required, spellcheck: false, autocomplete: "off" });
  control.dataset.control = field.control;
  control.setAttribute("aria-describedby", `${id}-message ${id}-help`);
  return element(
    "div",
    { className: `field ${field.control}` },
    element("label", { htmlFor: id }, field.label, " ", element("code", {}, field.flag)),
    field.control === "file" ? fileDrop(field, control, form, set) : control,
    field.control === "columns" && columnAdder(field, control, set),
    field.file_prefix && fileAttacher(field, control, form, set),
    element("div", { id: `${id}-message`, className: "message" }),
    element("p", { id: `${id}-help`, className: "help" }, withFlags(field.help)),
  );
}

function fileDrop(field, input, form, set) {
  const name = element("span", {}, form.values[field.name] ?? "");
  const zone = element("label", { className: "drop" }, input, element("strong", {}, say("choose_file")), name);
  takeFiles(zone, input, (file) => {
    name.textContent = file.name;
    set(form.attach(file));
  });
  return zone;
}

function fileAttacher(field, control, form, set) {
  const input = element("input", { type: "file", id: `${control.id}-file` });
  const zone = element("label", { className: "attach" }, input, say("attach"));
  takeFiles(zone, input, (file) => set((control.value = field.file_prefix + form.attach(file))));
  return zone;
}

function columnAdder(field, control, set) {
  const select = element("select", { className: "adder", ariaLabel: `${field.label}: ${say("add_column")}` });
  select.onchange = () => {
    set((control.value = [control.value, select.value].filter(Boolean).join(",")));
    select.value = "";
  };
  return select;
}

// The table is read after the form is drawn, so its headings arrive later.
function offerColumns(headings) {
  const choices = headings.map((heading) => [heading, heading]);
  for (const select of document.querySelectorAll("select[data-control=column]")) {
    fillChoices(select, choices, select.required, select.value);
  }
  for (const select of document.querySelectorAll(".adder")) {
    select.replaceChildren(...options([["", say("add_column")], ...choices], ""));
  }
}

// A file that is chosen with `input`, or dropped on `zone`.
function takeFiles(zone, input, take) {
  const read = async (file) => {
    if (!file) return;
    // A copy outlasts changes on the disk. One byte past the limit is enough for Python to refuse the file.
    const content = await file
      .slice(0, CATALOGUE.largestFile + 1)
      .arrayBuffer()
      .catch(() => "");
    input.value = "";
    take(new File([content], file.name));
  };
  input.onchange = () => read(input.files[0]);
  for (const type of ["dragover", "dragleave", "drop"]) {
    zone.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      zone.classList.toggle("dragging", type === "dragover");
      if (type === "drop") read(event.dataTransfer.files[0]);
    });
  }
}

// Beside the control that mends it, which is unfolded if need be. False if the page has no such control.
function showBeside(id, text, className) {
  const control = byId(id);
  if (!control) return false;
  show(`${id}-message`, element("p", { className, role: "alert" }, withFlags(text)));
  control.ariaInvalid = String(className === "refusal");
  const fold = control.closest("details");
  if (fold) fold.open = true;
  return true;
}

function clearMessages(prefix) {
  for (const message of document.querySelectorAll(`.message[id^="${prefix}"]`)) message.replaceChildren();
  for (const control of document.querySelectorAll(`[aria-invalid][id^="${prefix}"]`)) control.ariaInvalid = null;
}
