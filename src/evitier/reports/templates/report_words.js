// Which papers have the words and names that are typed. `reports/vocabulary.py` writes the names.
const vocabulary = JSON.parse(document.getElementById("papers").dataset.vocabulary);
const KINDS = { g: "gene", v: "variant", d: "disease", t: "therapy" };
const LONGEST_NAME = 8;
// A number belongs to the word that it counts, so "exon 20" is a phrase.
const COUNTED = "exon|intron|codon|chromosome|trisomy|monosomy|phase|stage|grade|type|class";
const NUMBERED = new RegExp(`^(${COUNTED})s?[\\s-]*(\\d+|[ivx]+)$`, "i");
const WORD = new RegExp(`"[^"]*"?|(?:${COUNTED})s?\\s+(?:\\d+|[ivx]+)(?=\\s|$)|[^\\s"]+`, "gi");
const AMINO_ACIDS = {
  ala: "a", arg: "r", asn: "n", asp: "d", cys: "c", gln: "q", glu: "e", gly: "g", his: "h", ile: "i",
  leu: "l", lys: "k", met: "m", phe: "f", pro: "p", ser: "s", thr: "t", trp: "w", tyr: "y", val: "v",
};
const CLASSES = [
  [/^amp.*/, "amplification"],
  [/^(fusions?|rearrange.*|translocations?)$/, "fusion"],
  [/mut(ant|ated|ations?)?$/, "mutation"],
  [/^ex(?:on)?(\d+)/, "exon$1"],
  [/^(exon\d+)del.*/, "$1deletion"],
  [/^(exon\d+)ins.*/, "$1insertion"],
  [/^(exon\d+)skip.*/, "$1skippingmutation"],
  [/^p?([a-z]{3})(\d+)([a-z]{3})?$/, (all, from, at, to) => (AMINO_ACIDS[from] ? AMINO_ACIDS[from] + at + (AMINO_ACIDS[to] ?? to ?? "") : all)],
  [/^p([a-z]\d+[a-z])$/, "$1"],
];

const tokens = (text) => text.match(/[\p{L}\p{N}]+/gu) ?? [];
const bare = (text) => tokens(text).join("").toLowerCase();
const isCapitals = (text) => /^[A-Z]{2,5}$/.test(text);
const isEveryday = (text) => vocabulary.everyday.includes(text.toLowerCase());

const byKey = new Map();
const names = vocabulary.names.map(([name, kind, keys, ...numbers]) => ({ name, kind: KINDS[kind], keys, numbers }));
for (const each of names) for (const key of each.keys.split(" ")) if (key && !byKey.has(key)) byKey.set(key, each);
for (const each of names) {
  byKey.set(bare(each.name.replace(/^v::|::v\b/, "")), each);
  if (/^[^v].*::[^v]/.test(each.name)) byKey.set(bare(each.name.replace(/ Fusion$/, "")), each);
}

function nameOf(words) {
  const text = words.join(" ").replace(/\b([a-z]\d+)\*$/i, "$1"); // V600* is any change there
  if (/["*]/.test(text) || (isEveryday(text) && !isCapitals(text))) return undefined;
  const key = bare(text);
  const usual = (change) => CLASSES.reduce((spelt, rule) => spelt.replace(...rule), bare(change));
  const gene = words.length > 1 ? nameOf(words.slice(0, 1)) : undefined;
  const keys = [key, text === text.toUpperCase() && key.toUpperCase(), key.length > 4 && key.replace(/s$/, "")];
  keys.push(gene?.kind === "gene" ? bare(gene.name) + usual(words.slice(1).join(" ")) : /\d/.test(key) && usual(text));
  return keys.map((each) => byKey.get(each)).find(Boolean);
}

// An ordinary word may be unfinished. A name, an acronym or a quoted phrase must be whole.
function wordTest(word, isName) {
  const isWhole = !word.endsWith("*") && (isName || isCapitals(word) || /^".*"$/.test(word));
  const ending = isWhole ? "s?(?![\\p{L}\\p{N}])" : "";
  const [, noun, number] = word.match(NUMBERED) ?? [];
  // "Exons 19 and 20" has exon 20 too.
  const words = noun
    ? `${noun}s?[\\s-]*(?:(?:\\d+|[ivx]+)(?:,? and |,? or |, ?|/))*${number}(?!${/\d/.test(number) ? "\\d" : "[ivx]"})`
    : tokens(word).join("[^\\p{L}\\p{N}]+") + ending;
  const pattern = `(?<![\\p{L}\\p{N}])${words}`;
  const expression = new RegExp(pattern, isCapitals(word) && isEveryday(word) ? "u" : "iu");
  return (paper) => expression.test(textOf(paper));
}

function nameTest(name, words) {
  const mentions = ({ numbers }, paper) => numbers.some((number) => numbersOf(paper).has(number));
  const parts = words.map((word) => (words[1] && name.kind === "variant" ? testOf([word]) : wordTest(word, true)));
  const others = name.kind === "disease" ? misleading(words) : [];
  return (paper) => mentions(name, paper) || (parts.every((test) => test(paper)) && !others.some((each) => mentions(each, paper)));
}

// Names that hold a disease's words: non-small cell lung cancer, or anaplastic lymphoma kinase.
function misleading(words) {
  const key = bare(words.join(""));
  const isTelling = words.length === 1 && key.length > "cancer".length;
  const genes = names.filter(({ kind, keys }) => isTelling && kind === "gene" && keys.includes(key));
  return [byKey.get(`non${key}`), ...genes].filter(Boolean);
}

function testOf(words) {
  const name = nameOf(words);
  return name ? nameTest(name, words) : wordTest(words[0], false);
}

function textOf(paper) {
  paper.text ??= [...paper.element.querySelectorAll("h2, .source span, .mark, .note, .abstract dd")]
    .map((part) => [...part.childNodes].map((node) => (node.matches?.(".telling") ? "" : node.textContent)).join(""))
    .join("\n");
  return paper.text;
}

function numbersOf(paper) {
  return (paper.numbers ??= new Set(paper.names.match(/\d+/g)?.map(Number)));
}

// The test that a paper must pass, and what the names among the words were taken for.
function understand(typed) {
  const words = (typed.replace(/[“”„]/g, '"').match(WORD) ?? []).filter(bare);
  const tests = [];
  const understood = [];
  while (words.length) {
    let size = Math.min(words.length, LONGEST_NAME);
    while (size > 1 && !nameOf(words.slice(0, size))) size--;
    const part = words.splice(0, size);
    const name = nameOf(part);
    tests.push(testOf(part));
    if (!name) continue;
    const taken = bare(part.join("")) === bare(name.name) ? "" : `“${part.join(" ")}” as `;
    understood.push(`${taken}${name.name} (${name.kind}${name.kind === "disease" ? ", with its subtypes" : ""})`);
  }
  return { matches: (paper) => tests.every((test) => test(paper)), understood };
}
