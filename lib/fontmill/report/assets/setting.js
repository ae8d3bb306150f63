// Sets words in a face's own outlines. Nothing here parses markup, so text from a PDF stays text.

// All in the letters of the key word, which are the ones that the page carries.
const KEY_WORD = "Hamburgefonstiv";
const HEADER = "Harvest moon rising";
const SUBHEADER = "Home from a summer at sea";
const BODY =
  "Harbour evenings bring a soft mist over our river as boatmen return from far estuaries to rest on stone " +
  "stairs or to roam among streets of amber before autumn storms begin to stir again";
// For a PDF's subset, which has other letters instead.
const SPARE_WORDS =
  "northern islands coastal garden letters reading printed stories season design material national " +
  "ancient eastern silent ocean notes line rain tide land east one tea art sea";
const ASCENT = 980, DEPTH = 1300, WORD_SPACE = 260;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat().filter(Boolean));
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const addressOf = (face) => `#font=${encodeURIComponent(index.name[face])}`;

// No other face may stand in for a missing letter, so a subset gets the words that it can spell.
function spell(glyphs, text) {
  const canSpell = (word) => [...word].every((letter) => glyphs.has(letter));
  const words = `${text} ${SPARE_WORDS} ${BODY}`.split(" ");
  const [asWritten, ...others] = [words, words.map((w) => w.toLowerCase()), words.map((w) => w.toUpperCase())];
  const spelt = [asWritten, ...others].map((list) => [...new Set(list.filter(canSpell))]);
  if (canSpell(text.replaceAll(" ", ""))) return text;
  if (canSpell(text.toUpperCase().replaceAll(" ", ""))) return text.toUpperCase();
  let stock = spelt.reduce((best, list) => (list.length > best.length + 4 ? list : best));
  if (stock.join("").length < 6) stock = [[...glyphs.keys()].join("")];
  if (text.length <= KEY_WORD.length && stock.length === 1) return stock[0];
  const line = [];
  while (line.join(" ").length < text.length - 4) line.push(stock[line.length % stock.length]);
  return line.join(" ");
}

function draw(glyphs, text) {
  const paths = [];
  let width = 0;
  for (const letter of text) {
    const glyph = glyphs.get(letter);
    if (glyph) paths.push(svg("path", { d: glyph.outline, transform: `matrix(1 0 0 -1 ${width} 0)` }));
    width += glyph ? glyph.advance : WORD_SPACE;
  }
  const viewBox = `0 ${-ASCENT} ${Math.max(width, 1)} ${DEPTH}`;
  const attributes = { class: "set", viewBox, preserveAspectRatio: "xMinYMid", "aria-hidden": true };
  return svg("svg", attributes, paths);
}

function lacking(face) {
  return html("span", { class: "lacking" }, index.letter_count[face] === 0 ? "not embedded" : "no specimen here");
}

function setLine(face, text = KEY_WORD) {
  const glyphs = glyphsOf.get(face);
  return html("div", { class: "word" }, glyphs ? draw(glyphs, spell(glyphs, text)) : lacking(face));
}

function setParagraph(face) {
  const glyphs = glyphsOf.get(face);
  const words = glyphs && spell(glyphs, BODY).split(" ").map((word) => draw(glyphs, `${word} `));
  return html("div", { class: "text" }, words ?? lacking(face));
}

function setLeaf(header, partner, isSubheader) {
  const below = isSubheader ? setLine(partner, SUBHEADER) : setParagraph(partner);
  return html("div", { class: "leaf" }, setLine(header, HEADER), below);
}

function entry(face) {
  return html("a", { class: "entry", href: addressOf(face) }, setLine(face), html("p", {}, index.name[face]));
}
