function probabilityBars(protein, locations) {
  const rows = locations.map((location, index) => [location, protein.probabilities[index] ?? null])
    .filter(([, probability]) => probability !== null).sort((a, b) => b[1] - a[1]);
  return html("div", { class: "bars" }, ...rows.flatMap(([location, probability]) => [
    html("span", {}, spoken(location)),
    html("div", { class: "bar", style: `width:${100 * probability}%;background:${colour(location)}` }),
    html("span", {}, probability.toFixed(3)),
  ]));
}

// Loops run above the membrane when outside and below it when inside.
function topologyTrack(protein) {
  const x = position => 58 + 432 * position / protein.length;
  const crossings = protein.helices.length ? protein.helices : protein.strands;
  const text = (left, y, content, anchor = "start") => svg("text", { x: left, y, "font-size": 13, "text-anchor": anchor }, content);
  const block = ([start, end], y, height, fill, name) =>
    svg("rect", { class: "segment", x: x(start - 1), y, width: Math.max(1.5, x(end) - x(start - 1)), height, rx: 2, fill },
      svg("title", {}, `${name} ${start}-${end}`));
  const marks = crossings.length
    ? [svg("rect", { x: 58, y: 22, width: 432, height: 26, fill: "#efe7d2" }), text(0, 18, "outside"), text(0, 62, "inside")] : [];
  let outside = protein.nTerminus === "out", position = 0;
  const level = () => (!crossings.length ? 35 : outside ? 14 : 56);
  const signal = protein.signal ? [block(protein.signal, level() - 7, 14, colour("secreted"), "signal peptide")] : [];
  for (const span of [...crossings, [protein.length + 1]]) {
    marks.push(svg("path", { d: `M${x(position)} ${level()}H${x(span[0] - 1)}`, stroke: "var(--faint)", "stroke-width": 3 }));
    if (span[1]) marks.push(block(span, 12, 46, colour(protein.helices.length ? "cell_membrane" : "outer_membrane"), "segment"));
    [outside, position] = [!outside, span[1]];
  }
  return svg("svg", { class: "track", viewBox: "0 0 500 82", role: "img", "aria-label": "Topology" },
    ...marks, ...signal, text(58, 78, "1"), text(490, 78, number(protein.length), "end"));
}

function proteinDetail(protein, run) {
  const ranges = spans => spans.map(span => span.join("-")).join(", ");
  const facts = [
    ["Gene", protein.gene], ["Locus", protein.place], ["Organism", protein.organism],
    ["Status", run.skipReasons[protein.status] ?? (protein.status === "ok" ? "" : protein.status)], ["Reason", protein.reason],
    ["Signal peptide", protein.signal ? `${ranges([protein.signal])} (${protein.signalType})` : ""],
    ["Helices", ranges(protein.helices)], ["Strands", ranges(protein.strands)], ...Object.entries(protein.results),
  ];
  const analysed = !(protein.status in run.skipReasons);
  return html("div", { class: "panels" }, probabilityBars(protein, run.locations),
    html("div", {}, analysed ? topologyTrack(protein) : "",
      ...facts.filter(([, value]) => value).map(([name, value]) => html("p", {}, html("b", {}, `${name}: `), value))));
}
