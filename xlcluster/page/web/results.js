// The outcome, the equivalent command, and the files that were written.

function drawOutcome({ lines: said, warnings, clusters, chart }) {
  const figures = element("div", {}, clusters && clusterTable(clusters), lines(said, "notes"));
  show(
    "outcome",
    lines(warnings, "warnings"),
    element("div", { className: "pair" }, figures, chart && drawChart(chart)),
  );
}

// Its headings are also the chart's legend.
function clusterTable({ headings, sizes, title, centres }) {
  const row = ([name, ...cells], className = "") =>
    element(
      "tr",
      { className },
      element("th", { scope: "row", title: name }, name),
      cells.map((cell) => element("td", {}, cell)),
    );
  const [corner, ...names] = headings;
  const head = element("tr", {}, element("th", { scope: "col" }, corner), names.map(clusterHeading));
  const section = element("tr", {}, element("th", { className: "section", colSpan: headings.length }, title));
  const body = [row(sizes, "sizes"), centres.length > 0 && section, ...centres.map((centre) => row(centre))];
  const table = element("table", {}, element("thead", {}, head), element("tbody", {}, body));
  return scrolling("clusters", say("steps.results"), table);
}

function clusterHeading(name, at) {
  const key = shape("svg", { viewBox: "-7 -7 14 14", "aria-hidden": true }, marker(at + 1, 0, 0, 4.5));
  const heading = element("th", { scope: "col", className: "cluster" }, key, name);
  heading.style.background = colourOf(at + 1).tint;
  return heading;
}

// `madeFile` is a table that exists only in the page, and that the command needs.
function drawCommand(id, command, madeFile) {
  const link = madeFile && command.includes(madeFile.name) && downloadLink(madeFile, "", madeFile.name);
  show(
    id,
    element("p", { className: "help" }, say("command"), link && [" ", say("command_needs"), " ", link]),
    element("code", { className: "command" }, withFlags(command)),
  );
}

function drawFiles(id, files, said) {
  const links = files.map((file) => {
    const style = { style: "unit", unit: "kilobyte", maximumFractionDigits: 0 };
    const size = Math.ceil(file.size / 1000).toLocaleString(document.documentElement.lang, style);
    return downloadLink(file, "written", file.name, " ", element("small", {}, size));
  });
  show(id, element("div", { className: "files" }, links), lines(said, "notes"));
  return links;
}

// Beside the control that mends it, with a pointer to it in the element `id`; or else in that element.
function drawRefusal({ text, field }, prefix, id) {
  if (field && showBeside(prefix + field, text, "refusal")) {
    const control = byId(prefix + field);
    const pointer = element(
      "button",
      { className: "link", onclick: () => control.focus() },
      control.labels[0].textContent,
    );
    show(id, element("p", { className: "pointer" }, say("mend"), " ", pointer));
  } else {
    show(id, element("p", { className: "refusal", role: "alert" }, withFlags(text)));
  }
}
