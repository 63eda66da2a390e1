// The page's sentences and the audit's are English. A catalogue maps each to another language; {} stands for a value.

const byId = (id) => document.getElementById(id);
const catalogues = JSON.parse(byId("words").textContent);
const VALUE = "(\\d[\\d: -]* UTC|\\S+)";
const patterns = new Map(
  Object.entries(catalogues).map(([lang, catalogue]) => [
    lang,
    Object.entries(catalogue).map(([english, other]) => [
      new RegExp(`^${english.replace(/[.*+?^$()|[\]\\]/g, "\\$&").replaceAll("{}", VALUE)}$`),
      other,
    ]),
  ]),
);

function translated(english) {
  const lang = byId("lang").value;
  if (lang === "en") return english;
  if (Object.hasOwn(catalogues[lang], english)) return catalogues[lang][english];
  for (const [pattern, other] of patterns.get(lang)) {
    const values = english.match(pattern)?.slice(1);
    if (values) return other.replaceAll("{}", () => values.shift());
  }
  const sentences = english.split(/(?<=[.;]) /);
  if (sentences.length === 1) return null;
  const others = sentences.map((sentence) => translated(sentence.replace(/;$/, ".")));
  return others.includes(null) ? null : others.join(" ");
}

/** An element. Its children are nodes or text, and never markup. */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter((child) => child || child === 0));
  return made;
}

/** One of our own sentences, in the reader's language if the catalogue has it. */
function say(english) {
  const other = translated(english);
  const said = element("span", "", other ?? english);
  if (other === null) said.lang = "en";
  return said;
}

const fixedWords = [...document.querySelectorAll("[data-say]")].map((node) => [node, node.textContent]);

function sayFixedWords() {
  document.documentElement.lang = byId("lang").value;
  document.title = `${translated("Check a fight")} · Dead Reckoning`;
  for (const [node, english] of fixedWords) node.replaceChildren(say(english));
}
