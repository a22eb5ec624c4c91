// A drawing is a list of parts, outermost first: a location, its shapes, and where its count goes.
const box = (inset, radius) =>
  ["rect", { x: 20 + inset, y: 20 + inset, width: 500 - 2 * inset, height: 340 - 2 * inset, rx: Math.max(8, radius - inset) }];
const oval = (cx, cy, rx, ry, turn = 0) => ["ellipse", { cx, cy, rx, ry, transform: `rotate(${turn} ${cx} ${cy})` }];
const fold = d => ["path", { d, fill: "none", "stroke-width": 11, "stroke-linecap": "round" }];
const SECRETED = ["secreted", [[548, 108], [580, 128], [556, 146], [570, 236], [546, 262], [584, 272]].map(([x, y]) => oval(x, y, 8, 8)), 566, 190];

function cellParts(organism) {
  if (organism === "gram-negative") {
    const surface = ["cell_wall", [[...box(0, 170).slice(0, 1), { ...box(0, 170)[1], fill: "none", "stroke-width": 7, "stroke-dasharray": "3 11", "stroke-linecap": "round" }]], 400, 22];
    return [surface, ["outer_membrane", [box(12, 170)], 190, 42], ["periplasm", [box(32, 170)], 300, 68],
      ["cell_membrane", [box(66, 170)], 220, 286], ["cytoplasm", [box(84, 170)], 270, 190], SECRETED];
  }
  if (organism === "gram-positive" || organism === "archaea") {
    const wall = organism === "archaea" ? 24 : 44;
    const radius = organism === "archaea" ? 130 : 170;
    return [["cell_wall", [box(0, radius)], 270, 20 + wall / 2], ["cell_membrane", [box(wall, radius)], 270, 350 - wall],
      ["cytoplasm", [box(wall + 20, radius)], 270, 190], SECRETED];
  }
  const radius = organism === "plant" ? 40 : 125;
  const hasPlastid = organism === "plant" || organism === "eukaryote";
  return [
    ["cell_membrane", [box(0, radius)], 270, 24], ["cytoplasm", [box(13, radius)], 292, 78],
    ["endoplasmic_reticulum", [fold("M172 80A92 92 0 0 1 172 256"), fold("M214 78A112 112 0 0 1 214 258")], 254, 168],
    ["nucleus", [oval(142, 168, 70, 68)], 142, 168],
    ["golgi", [fold("M322 128q26 42 0 84"), fold("M342 134q24 36 0 72"), fold("M362 143q20 27 0 54")], 350, 170],
    ["mitochondrion", [oval(420, 96, 58, 29, 22)], 420, 96],
    ["lysosome_vacuole", [organism === "animal" ? oval(430, 250, 40, 40) : oval(426, 248, 62, 54)], 428, 249],
    ["peroxisome", [oval(304, 298, 36, 32)], 304, 298],
    ...(hasPlastid ? [["plastid", [oval(164, 300, 58, 27, 8)], 164, 300]] : []),
    SECRETED,
  ];
}

function cellFigure(organism, proteins, choose) {
  const counts = tally(proteins.flatMap(protein => protein.locations));
  const parts = cellParts(organism);
  const count = location => number(counts.get(location) ?? 0);
  const part = (kind, location, attributes, ...children) =>
    svg("g", { class: kind, "data-location": location, onclick: () => choose(location), ...attributes },
      svg("title", {}, `${spoken(location)}: ${count(location)}`), ...children);
  const drawing = svg("svg", { viewBox: "0 0 610 380", role: "img", "aria-label": `A cell: ${organism}` },
    ...parts.map(([location, shapes]) =>
      part("compartment", location, { fill: colour(location), stroke: colour(location) }, ...shapes.map(shape => svg(...shape)))),
    ...parts.map(([location, , x, y]) => {
      const width = 18 + 11 * count(location).length;
      return part("badge", location, {},
        svg("rect", { x: x - width / 2, y: y - 14, width, height: 28, rx: 14, fill: "white", stroke: colour(location), "stroke-width": 3 }),
        svg("text", { x, y: y + 7, "text-anchor": "middle" }, count(location)));
    }));
  const listed = new Set([...counts.keys(), ...parts.map(([location]) => location)]);
  if (listed.delete("unknown")) listed.add("unknown");
  const legend = [...listed].map(location =>
    html("button", { onclick: () => choose(location) }, swatch(location), spoken(location), html("b", {}, count(location))));
  return [html("h2", {}, `Compartments: ${organism}`), drawing, html("div", { class: "legend" }, ...legend)];
}
