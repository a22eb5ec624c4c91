const run = JSON.parse(byId("run-data").textContent);
const proteins = JSON.parse(byId("protein-data").textContent).map(row => {
  const protein = {};
  run.fields.forEach((field, index) => { protein[field] = row[index]; });
  return protein;
});
const predicted = proteins.filter(protein => protein.confidence !== null);
const located = predicted.filter(protein => protein.locations[0] !== "unknown").length;

document.title = `${run.name}: subcellular locations`;
byId("name").textContent = run.name;
byId("headline").textContent = `${number(proteins.length)} proteins: ${number(located)} located, `
  + `${number(predicted.length - located)} unknown, ${number(proteins.length - predicted.length)} without a prediction`;
const showLocation = setUpTable(proteins, run);
for (const organism of tally(predicted.map(protein => protein.organism)).keys()) {
  byId("cells").append(...cellFigure(organism, predicted.filter(protein => protein.organism === organism), showLocation));
}
byId("cells").append(html("p", { class: "caption" },
  predicted.length ? "A protein counts in each of its locations. Choose a compartment to list its proteins." : "No location was predicted."));
byId("confidence").append(...confidenceChart(predicted));
byId("skipped").append(skippedList(proteins, run.skipReasons));
byId("notes").append(...run.notes.map(note => html("li", {}, note)));
byId("provenance").textContent = `subloc-annotate ${run.provenance}`;
