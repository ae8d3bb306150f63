// The map of the feature space: a dot for each face, and its own letter wherever there is room.

const COLOURS = { serif: "ink", sans: "blue", slab: "ochre", mono: "green", script: "plum", display: "red" };
const INSET = 30;

// Returns the function that draws it, with one face ringed.
function makeMap() {
  const canvas = document.getElementById("map"), tip = document.getElementById("tip");
  const pen = canvas.getContext("2d");
  const place = (row) => [
    INSET + (index.x[row] / index.map_steps) * (width - 2 * INSET),
    INSET + (index.y[row] / index.map_steps) * (height - 2 * INSET),
  ];
  let width, height, ringed, lettered;

  function paint(face = ringed) {
    ringed = face;
    [width, height] = [canvas.clientWidth, canvas.clientHeight];
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    const style = getComputedStyle(canvas), colour = (name) => style.getPropertyValue(`--${name}`);
    const inks = new Map(Object.entries(COLOURS).map(([category, name]) => [category, colour(name)]));
    const size = Math.min(Math.max(Math.sqrt((width * height) / mappedFaces.length) * 0.8, 24), 44);
    lettered = withRoom(size * 0.62);
    pen.globalAlpha = mappedFaces.length > 10000 ? 0.1 : 0.25;
    mappedFaces.forEach((face, row) => {
      if (lettered.has(row)) return;
      pen.fillStyle = inks.get(index.category[face]) ?? colour("soft");
      pen.fillRect(...place(row), 1.5, 1.5);
    });
    pen.globalAlpha = 1;
    for (const row of lettered) {
      pen.fillStyle = inks.get(index.category[mappedFaces[row]]) ?? colour("soft");
      const [{ advance, outline }] = glyphsOf.get(mappedFaces[row]).values();
      pen.save();
      pen.transform(size / 1000, 0, 0, -size / 1000, ...place(row));
      pen.translate(-advance / 2, -250);
      pen.fill(new Path2D(outline));
      pen.restore();
    }
    if (index.is_mapped[ringed]) {
      pen.strokeStyle = colour("red");
      pen.arc(...place(mappedFaces.indexOf(ringed)), size * 0.6, 0, 2 * Math.PI);
      pen.stroke();
    }
  }

  // The most used faces come first, and take the room.
  function withRoom(room) {
    const taken = new Map();
    mappedFaces.forEach((face, row) => {
      if (!glyphsOf.has(face)) return;
      const [x, y] = place(row);
      for (const [a, b] of taken.values()) if (Math.abs(a - x) < room && Math.abs(b - y) < room) return;
      taken.set(row, [x, y]);
    });
    return new Set(taken.keys());
  }

  // A letter is a larger target than a dot.
  function faceAt({ offsetX, offsetY }) {
    let nearest, least = 20;
    mappedFaces.forEach((face, row) => {
      const [x, y] = place(row), distance = Math.hypot(x - offsetX, y - offsetY) - (lettered.has(row) ? 8 : 0);
      if (distance < least) [nearest, least] = [face, distance];
    });
    return nearest;
  }

  canvas.onpointermove = (event) => {
    const face = faceAt(event);
    tip.hidden = face === undefined;
    if (tip.hidden) return;
    tip.replaceChildren(entry(face));
    tip.style.left = `${Math.min(event.offsetX + 14, width - tip.offsetWidth)}px`;
    tip.style.top = `${event.offsetY + 18}px`;
  };
  canvas.onpointerleave = () => (tip.hidden = true);
  canvas.onclick = (event) => {
    const face = faceAt(event);
    if (face !== undefined) visit(face);
  };
  new ResizeObserver(() => paint()).observe(canvas);
  matchMedia("(prefers-color-scheme: dark)").onchange = () => paint();
  const keys = Object.entries(COLOURS).filter(([category]) => index.category.includes(category));
  document.getElementById("categories").append(
    ...keys.map(([category, name]) => html("span", { style: `color: var(--${name})` }, category)));
  document.getElementById("atlas").hidden = false;
  return paint;
}
