const BINS = 10;

function confidenceChart(proteins) {
  const called = new Array(BINS).fill(0), unsure = new Array(BINS).fill(0);
  for (const protein of proteins) {
    (protein.locations[0] === "unknown" ? unsure : called)[Math.min(BINS - 1, Math.floor(protein.confidence * BINS))]++;
  }
  const scale = 105 / Math.max(1, ...called.map((count, bin) => count + unsure[bin]));
  const label = (x, y, text) => svg("text", { x, y, "text-anchor": "middle", "font-size": 12 }, text);
  const marks = called.flatMap((count, bin) => {
    const x = 13 + 38 * bin, total = count + unsure[bin];
    return [
      svg("rect", { x, y: 125 - total * scale, width: 34, height: unsure[bin] * scale, fill: colour("unknown") }),
      svg("rect", { x, y: 125 - count * scale, width: 34, height: count * scale, fill: "var(--accent)" }),
      label(x + 17, 120 - total * scale, total ? number(total) : ""),
    ];
  });
  return [
    svg("svg", { viewBox: "0 0 402 146", role: "img", "aria-label": "Proteins by confidence" }, ...marks,
      svg("path", { d: "M11 125H391", stroke: "var(--faint)" }),
      ...[0, 2, 4, 6, 8, 10].map(bin => label(11 + 38 * bin, 141, String(bin / BINS)))),
    html("p", { class: "caption" }, "Probability of the best location. Grey proteins are called unknown."),
  ];
}

function skippedList(proteins, reasons) {
  const counts = tally(proteins.map(protein => protein.status).filter(status => status in reasons));
  if (!counts.size) return "Nothing was skipped.";
  return html("ul", {}, ...[...counts].map(([status, count]) =>
    html("li", {}, html("b", {}, number(count)), ` ${spoken(status)}: ${reasons[status]}`)));
}
