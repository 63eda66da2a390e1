// The page's own sentences in the reader's language. The audit's come translated from the worker.

const byId = (id) => document.getElementById(id);
const catalogues = JSON.parse(byId("words").textContent);
for (const [tag, name] of Object.entries(catalogues.en[""].languages)) {
  byId("lang").append(Object.assign(new Option(name, tag), { lang: tag }));
}

const t = (sentence, values = {}) =>
  (catalogues[byId("lang").value][sentence] || sentence).replace(/\{(\w+)\}/g, (_, name) => values[name]);

function tn(one, many, n) {
  const catalogue = catalogues[byId("lang").value];
  const form = catalogue[""].forms[n < 200 ? n : 100 + (n % 100)];
  return (catalogue[one]?.[form] || (n === 1 ? one : many)).replace("{n}", n);
}

/** An element. Its children are nodes or text, and never markup. */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter((child) => child || child === 0));
  return made;
}

const fixedWords = [...document.querySelectorAll("[data-say]")].map((node) => [node, node.textContent]);

function sayFixedWords() {
  document.documentElement.lang = byId("lang").value;
  document.title = `${t("Check a fight")} · Dead Reckoning`;
  for (const [node, english] of fixedWords) node.replaceChildren(t(english));
}
