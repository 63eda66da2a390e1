// Takes the player's files, asks the worker, and shows its answers.

const witnessing = new URLSearchParams(location.search).has("witness");
/** A policy cannot be taken back. */
const addPolicy = (content) => document.head.append(Object.assign(element("meta"), { httpEquiv: "Content-Security-Policy", content }));
// Before the worker is made, which inherits it.
if (!witnessing) addPolicy("connect-src 'none'");

const MAX_THREAD = 32 * 2 ** 20;
const given = { proof: null, threads: [] };
let worker, workerReadsFiles, verdict, typing, status = [];
let queue = Promise.resolve();
let latest = 0;
let latestStory = 0;

async function ask(request, details = {}) {
  const whole = details.proof && !workerReadsFiles && { proof: await details.proof.arrayBuffer() };
  return new Promise((resolve, reject) => {
    worker.onerror = (event) => reject(new Error(event.message));
    worker.onmessage = ({ data }) => {
      if ("progress" in data) byId("progress").value = data.progress;
      else if ("news" in data) report(data.news);
      else if ("error" in data) reject(new Error(data.error));
      else resolve(data.answer);
    };
    worker.postMessage({ request, ...details, ...whole }, whole ? [whole.proof] : []);
  });
}

const started = (async () => {
  worker = new Worker(URL.createObjectURL(new Blob([byId("worker").textContent], { type: "text/javascript" })));
  workerReadsFiles = await ask("start", { tarball: byId("package").content.textContent, sources: byId("sources").textContent });
  // Only WebKit's worker needs scripts from data URLs, and it keeps the policy that it was made with.
  addPolicy("script-src blob: 'wasm-unsafe-eval'");
})().then(
  () => true,
  (error) => {
    const advice = () =>
      t("This browser cannot run the checks, so nothing is proved. Save this file, and open it in a current browser.");
    showStatus("unfit", () => `${advice()} ${error.message}`);
    return false;
  },
);

/** `words` is a function, so that the status can be told again in another language. */
function showStatus(state, words) {
  status = [state, words];
  document.body.dataset.state = state;
  byId("status").textContent = words();
  byId("progress").hidden = state !== "checking";
}

/** Jobs wait their turn. `current()` says whether the player has given other files or receipts since. */
function inTurn(job) {
  const mine = latest;
  const current = () => mine === latest;
  queue = queue
    .then(async () => (await started) && current() && job(current))
    .catch((error) => current() && showStatus("stuck", () => `${t("The verifier itself went wrong. That accuses nobody.")} ${error.message}`));
}

/** An old verdict must never stand beside new input. */
function clear() {
  latest++;
  clearTimeout(typing);
  verdict = null;
  byId("verdict").replaceChildren();
  byId("fight").hidden = true;
  if (given.proof && status[0] !== "unfit") showStatus("checking", () => t("Checking…"));
}

function check({ focus }) {
  clear();
  if (!given.proof) return;
  byId("progress").removeAttribute("value");
  inTurn(async (current) => {
    if (given.threads.some((file) => file.size > MAX_THREAD)) {
      return showStatus("stuck", () => t("A saved thread can be 32 MB at most. Save it as text, or in parts."));
    }
    const threads = await Promise.all(given.threads.map((file) => file.arrayBuffer()));
    const answer = await ask("verify", { ...given, threads, pasted: byId("receipts").value, lang: byId("lang").value, trusted: trustedKeys() });
    if (!current()) return;
    showAnswer(answer);
    if (answer.unreadable) return;
    offerFights(verdict.audit);
    if (!focus) return;
    byId("headline").focus();
    byId("verdict").scrollIntoView();
  });
}

function showAnswer(answer) {
  verdict = answer;
  if (answer.unreadable) return showStatus("stuck", () => answer.unreadable);
  showVerdict();
  showStatus("checked", () => answer.audit.headline.join(" "));
}

function showVerdict() {
  let sentences;
  const withSentences = (use) =>
    inTurn(async () => use((sentences ??= await ask("choices", { proof: given.proof, lang: byId("lang").value }))));
  byId("verdict").replaceChildren(...verdictParts(verdict.audit, withSentences));
}

function offerFights(audit) {
  const begun = audit.discretion.filter((choice) => choice.kind === "set_up").map((choice) => choice.fight);
  const fights = audit.fight ? [audit.fight] : begun;
  // A file that the campaign did not sign could tell any story.
  if (audit.checks.log !== "proved" || !fights.length) return;
  byId("fights").replaceChildren(...fights.map((number) => new Option(number)));
  byId("fights").selectedIndex = fights.length - 1;
  byId("which").hidden = Boolean(audit.fight);
  byId("fight").hidden = false;
  tell();
}

function tell(request = "tell") {
  const mine = ++latestStory;
  byId("more").disabled = true;
  byId("fight").ariaBusy = "true";
  inTurn(async (current) => {
    if (mine !== latestStory) return;
    if (request === "tell") byId("steps").replaceChildren();
    byId("story-note").replaceChildren(t("Telling the fight…"));
    const told = await ask(request, { proof: given.proof, lang: byId("lang").value, fight: Number(byId("fights").value) });
    if (!current() || mine !== latestStory) return;
    byId("steps").append(...told.steps.map(stepRow));
    byId("story-note").replaceChildren(told.stopped ? t("The story stops here, because event {n} is wrong.", { n: told.stopped }) : "");
    Object.assign(byId("more"), { hidden: !told.more, disabled: false });
    byId("fight").ariaBusy = "false";
  });
}

function takeProof(file) {
  if (!file) return;
  given.proof = file;
  byId("proof-name").textContent = file.name;
  check({ focus: true });
}

function takeThreads(files) {
  given.threads = files;
  byId("thread-names").textContent = files.map((file) => file.name).join(", ");
  byId("forget-threads").hidden = !files.length;
  check({ focus: false });
}

/** Empties the input, so that the same name can be picked again after a fresh download. */
function picked(input) {
  const files = [...input.files];
  input.value = "";
  return files;
}

byId("receipts").oninput = () => {
  clear();
  typing = setTimeout(check, 400, { focus: false });
};
byId("pick-proof").onclick = () => byId("proof").click();
byId("pick-threads").onclick = () => byId("threads").click();
byId("proof").onchange = ({ target }) => takeProof(picked(target)[0]);
byId("threads").onchange = ({ target }) => takeThreads([...given.threads, ...picked(target)]);
byId("forget-threads").onclick = () => {
  takeThreads([]);
  byId("pick-threads").focus();
};
byId("fights").onchange = () => tell();
byId("more").onclick = () => tell("more");
byId("lang").onchange = () => {
  sayFixedWords();
  if (status.length) showStatus(...status);
  inTurn(async (current) => {
    const answer = verdict && (await ask("answer", { lang: byId("lang").value }));
    if (answer && current()) showAnswer(answer);
  });
  if (!byId("fight").hidden) tell();
};

const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
document.ondragover = (event) => {
  if (!carriesFiles(event)) return;
  event.preventDefault();
  document.body.dataset.over = byId("kept").contains(event.target) ? "kept" : "drop";
};
document.ondragleave = () => delete document.body.dataset.over;
document.ondrop = (event) => {
  delete document.body.dataset.over;
  if (!carriesFiles(event)) return;
  event.preventDefault();
  const files = [...event.dataTransfer.files];
  if (byId("kept").contains(event.target)) takeThreads([...given.threads, ...files]);
  else if (!witnessing) takeProof(files[0]);
};

const spoken = navigator.languages.map((tag) => tag.slice(0, 2));
byId("lang").value = spoken.find((lang) => Object.hasOwn(catalogues, lang)) ?? "en";
sayFixedWords();
if (witnessing) openAsWitness();
