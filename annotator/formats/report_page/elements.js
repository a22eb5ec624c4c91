"use strict";
// Every string reaches the page as a text node or an attribute, never as markup.
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}
const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const byId = id => document.getElementById(id);
const number = value => value.toLocaleString("en");
const spoken = name => ({ lysosome_vacuole: "lysosome or vacuole", golgi: "Golgi" })[name] ?? name.replaceAll("_", " ");

const COLOURS = {
  cytoplasm: "#a9d6e8", cell_membrane: "#2a7f9e", periplasm: "#f6dd94", outer_membrane: "#d9772b",
  cell_wall: "#93a85a", secreted: "#c2558b", nucleus: "#8572c4", mitochondrion: "#e2705f", plastid: "#4ca866",
  endoplasmic_reticulum: "#e0a93b", golgi: "#b07a52", lysosome_vacuole: "#e9b8d4", peroxisome: "#56636f",
  membrane: "#17506b",
};
const colour = location => COLOURS[location] ?? "#b9c3cc";
const swatch = location => html("span", { class: "swatch", style: `background:${colour(location)}` });

function tally(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return new Map([...counts].sort((a, b) => b[1] - a[1]));
}
