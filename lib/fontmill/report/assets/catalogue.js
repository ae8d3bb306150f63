// The faces that the page carries, and the search among them. A face is its number in `index`'s columns.

async function unpack(id) {
  const text = atob(document.getElementById(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
}

const [indexText, specimenText] = await Promise.all([unpack("index"), unpack("specimens")]);
const index = JSON.parse(indexText);
const faceNamed = new Map(index.name.map((name, face) => [name, face]));
const allFaces = [...index.name.keys()];
const mappedFaces = allFaces.filter((face) => index.is_mapped[face]);

const glyphsOf = new Map();
for (const line of specimenText.split("\n").slice(0, -1)) {
  const [face, character, advance, outline] = line.split("\t");
  if (!glyphsOf.has(+face)) glyphsOf.set(+face, new Map());
  glyphsOf.get(+face).set(character, { advance: +advance, outline });
}

function neighboursOf(face) {
  const row = mappedFaces.indexOf(face);
  if (row < 0) return [];
  const count = index.neighbours.length / mappedFaces.length;
  return index.neighbours.slice(row * count, (row + 1) * count).filter((other) => other !== face);
}

const fold = (text) => text.normalize("NFKD").toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const foldedNames = index.name.map(fold);

// Every word must be in the name, or be the category. The very name leads, then names that start so.
function search(query) {
  const words = query.split(/[\s,_-]+/).map(fold).filter((word) => word && word !== "regular");
  const whole = words.join("");
  const groups = [[], [], []];
  foldedNames.forEach((name, face) => {
    if (words.every((word) => name.includes(word) || index.category[face] === word)) {
      groups[name === whole ? 0 : name.startsWith(whole) ? 1 : 2].push(face);
    }
  });
  return groups.flat();
}
