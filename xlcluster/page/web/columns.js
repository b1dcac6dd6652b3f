// The first rows, under each column's role, as xlcluster/page/columns.py gives them.

function drawTable(table, onRole) {
  const classOf = (at) => `role-${table.columns[at].role}`;
  const headings = table.columns.map((column) =>
    element("th", { scope: "col", title: column.heading }, column.heading),
  );
  const roles = table.columns.map((column, at) =>
    element(
      "td",
      { className: classOf(at) },
      roleChooser(column, at, table.roles, onRole),
      element("small", {}, column.detail),
    ),
  );
  const rows = table.rows.map((row) =>
    element(
      "tr",
      {},
      row.map((text, at) => element("td", { className: classOf(at) }, text)),
    ),
  );
  const rolesRow = table.roles.length > 0 && element("tr", { className: "roles" }, roles);
  const head = element("thead", {}, element("tr", {}, headings), rolesRow);
  const scrolled = byId("first-rows")?.scrollLeft ?? 0;
  show(
    "table",
    scrolling("first-rows", say("first_rows"), element("table", {}, head, element("tbody", {}, rows))),
    lines(table.notes, "notes"),
  );
  byId("first-rows").scrollLeft = scrolled;
}

function roleChooser(column, at, roles, onRole) {
  const select = element("select", { id: `role-${at}`, ariaLabel: `${say("role")}: ${column.heading}` });
  select.append(...options(roles, column.role));
  if (!roles.some(([role]) => role === column.role)) {
    select.prepend(element("option", { selected: true, disabled: true }, column.roleWords));
  }
  select.onchange = () => onRole(column.heading, select.value);
  return select;
}
