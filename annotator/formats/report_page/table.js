// Only one page of rows is ever in the document, which keeps a large proteome quick.
const PAGE_ROWS = 50;
const FEATURES = {
  "any feature": () => true,
  "signal peptide": protein => protein.signal,
  "transmembrane helices": protein => protein.helices.length,
  "beta barrel": protein => protein.strands.length,
  "partial gene": protein => protein.status === "partial",
};
const counted = (spans, one, several) => spans.length ? `${spans.length} ${spans.length > 1 ? several : one}` : "";
const featureText = protein => [
  protein.signal ? `${protein.signalType} signal` : "", counted(protein.helices, "helix", "helices"),
  counted(protein.strands, "strand", "strands"), protein.status === "partial" ? "partial" : "",
].filter(Boolean).join(", ");
const SORT_KEYS = {
  id: protein => protein.id, gene: protein => protein.gene, product: protein => protein.product,
  location: protein => protein.locations.join(), confidence: protein => protein.confidence ?? -1,
  features: protein => protein.helices.length + protein.strands.length + (protein.signal ? 0.5 : 0),
};

function proteinRow(protein, run) {
  let detail = null;
  const opener = html("button", { "aria-expanded": false }, protein.id);
  const toggle = () => {
    const columns = [...row.cells].filter(cell => cell.offsetWidth).length;
    detail?.remove();
    detail = detail ? null : html("tr", { class: "detail" }, html("td", { colspan: columns }, proteinDetail(protein, run)));
    if (detail) row.after(detail);
    opener.setAttribute("aria-expanded", Boolean(detail));
  };
  const calls = protein.locations.map(location => html("span", { class: "call" }, swatch(location), spoken(location)));
  const row = html("tr", { class: "protein", onclick: toggle },
    html("td", { class: "id", "data-product": protein.product }, opener),
    html("td", { class: "gene" }, protein.gene), html("td", { class: "product" }, protein.product),
    html("td", { class: "location" }, ...(protein.status in run.skipReasons ? [`skipped: ${spoken(protein.status)}`] : calls)),
    html("td", { class: "confidence" }, protein.confidence?.toFixed(2) ?? ""),
    html("td", { class: "features" }, featureText(protein)));
  return row;
}

// Returns a function that filters the table to one location.
function setUpTable(proteins, run) {
  const compare = new Intl.Collator("en", { numeric: true }).compare;
  let sorted = proteins, shown = proteins, page = 0;

  function draw() {
    const first = page * PAGE_ROWS, rows = shown.slice(first, first + PAGE_ROWS);
    byId("rows").replaceChildren(...rows.map(protein => proteinRow(protein, run)));
    byId("showing").textContent = rows.length
      ? `${number(first + 1)} to ${number(first + rows.length)} of ${number(shown.length)}` : "No protein matches";
    byId("previous").disabled = !page;
    byId("next").disabled = first + PAGE_ROWS >= shown.length;
  }

  function filter() {
    const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
    const location = byId("location").value, hasFeature = FEATURES[byId("feature").value], least = Number(byId("least").value);
    const isThere = protein => location === "skipped" ? protein.status in run.skipReasons : protein.locations.includes(location);
    shown = sorted.filter(protein => (!location || isThere(protein)) && hasFeature(protein) && (protein.confidence ?? 0) >= least
      && words.every(word => (protein.text ??= `${protein.id} ${protein.gene} ${protein.product} ${protein.place}`.toLowerCase()).includes(word)));
    page = 0;
    draw();
  }

  function sort(column, heading) {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of byId("columns").cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const keyed = proteins.map(protein => [SORT_KEYS[column](protein), protein]);
    keyed.sort(([a], [b]) => sign * (typeof a === "string" ? compare(a, b) : a - b));
    sorted = keyed.map(([, protein]) => protein);
    filter();
  }

  byId("columns").append(...Object.keys(SORT_KEYS).map(column => {
    const title = column === "id" ? "ID" : column[0].toUpperCase() + column.slice(1);
    const heading = html("th", { class: column, scope: "col" }, html("button", { onclick: () => sort(column, heading) }, title));
    return heading;
  }));
  const locations = new Set([...tally(proteins.flatMap(protein => protein.locations)).keys(), "skipped"]);
  const addLocation = location => byId("location").append(new Option(spoken(location), location));
  byId("location").append(new Option("any location", ""));
  locations.forEach(addLocation);
  byId("feature").append(...Object.keys(FEATURES).map(name => new Option(name)));
  for (const id of ["search", "location", "feature", "least"]) byId(id).addEventListener("input", filter);
  for (const id of ["location", "feature"]) byId(id).addEventListener("change", filter);
  for (const [id, step] of [["previous", -1], ["next", 1]]) byId(id).addEventListener("click", () => { page += step; draw(); });
  draw();
  return location => {
    if (!locations.has(location)) addLocation(location);
    locations.add(location);
    byId("location").value = location;
    filter();
    byId("proteins").scrollIntoView({ behavior: "smooth" });
  };
}
