// Runs Python off the page's thread, so that a long audit leaves the page alive. It answers one request at a time.

let python, browser, story;
const realFetch = fetch.bind(self);
// From file://, WebKit lets a worker read no blob, and so no file.
const readsBlobs = new Blob(["."]).text().then(Boolean, () => false);

async function moduleOf(source) {
  if (await readsBlobs) return import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  return import(`data:text/javascript;charset=utf-8,${encodeURIComponent(await new Response(source).text())}`);
}

async function untar(base64) {
  const binary = atob(base64);
  const packed = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) packed[i] = binary.charCodeAt(i);
  const tar = await new Response(new Response(packed).body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  const field = (at, length) => new TextDecoder().decode(new Uint8Array(tar, at, length)).split("\0")[0];
  const files = new Map();
  for (let at = 0; field(at, 100); ) {
    const size = parseInt(field(at + 124, 12), 8);
    files.set(field(at, 100).split("/").pop(), new Uint8Array(tar, at + 512, size));
    at += 512 + Math.ceil(size / 512) * 512;
  }
  return files;
}

const fromHex = (hex) => Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));

async function isSigned(key, signature, message) {
  try {
    const imported = await crypto.subtle.importKey("raw", fromHex(key), "Ed25519", false, ["verify"]);
    return await crypto.subtle.verify("Ed25519", imported, fromHex(signature), fromHex(message));
  } catch (error) {
    if (error.name === "DataError") return false; // No key at all, so nothing is signed by it.
    throw error;
  }
}

/** `file` is a File, or all its bytes where this worker cannot read one. */
function slicer(file) {
  const reader = new FileReaderSync();
  return (from, to) => {
    postMessage({ progress: Math.min(from / (file.size ?? file.byteLength), 1) || 0 });
    const slice = file.slice(from, to);
    return new Uint8Array(slice instanceof Blob ? reader.readAsArrayBuffer(slice) : slice);
  };
}

const requests = {
  async start({ tarball, sources }) {
    // Throws in a browser without Ed25519, which must give no verdict rather than call every signature false.
    await crypto.subtle.generateKey("Ed25519", false, ["sign"]);
    const files = await untar(tarball);
    const load = (name) => moduleOf(files.get(name));
    // Pyodide asks for its parts by URL, and gets them from the package.
    self.fetch = async (url) =>
      new Response(files.get(String(url).split("/").pop()), { headers: { "Content-Type": "application/wasm" } });
    // Browsers start no module worker from file://. Pyodide refuses the classic kind, which it knows by this function.
    self.importScripts = undefined;
    const { loadPyodide } = await load("pyodide.mjs");
    python = await loadPyodide({
      indexURL: "file:///pyodide/",
      lockFileContents: new TextDecoder().decode(files.get("pyodide-lock.json")),
      createPyodideModule: (await load("pyodide.asm.mjs")).default,
    });
    for (const [path, text] of Object.entries(JSON.parse(sources))) {
      python.FS.mkdirTree(`/home/pyodide/${path}`.replace(/\/[^/]*$/, ""));
      python.FS.writeFile(`/home/pyodide/${path}`, text);
    }
    browser = python.pyimport("browser");
    return readsBlobs;
  },

  async verify({ proof, pasted, threads, lang, trusted }) {
    const saved = threads.map((bytes) => new Uint8Array(bytes));
    await browser.verify(slicer(proof), pasted.toWellFormed(), saved, isSigned, trusted);
    return requests.answer({ lang });
  },

  async witness({ campaign, script }) {
    const { serve } = await moduleOf(script);
    const tell = (news) => postMessage({ news });
    return serve({ campaign, python: python.pyimport("tab"), send: realFetch, check: isSigned, fromHex, tell });
  },

  answer: ({ lang }) => JSON.parse(browser.answer(lang)),

  choices: ({ proof, lang }) => JSON.parse(browser.choices(slicer(proof), lang)),

  tell({ proof, lang, fight }) {
    story?.destroy();
    story = browser.story(slicer(proof), lang, fight);
    return requests.more();
  },

  more: () => JSON.parse(story.next().value),
};

self.onmessage = async ({ data }) => {
  try {
    postMessage({ answer: await requests[data.request](data) });
  } catch (error) {
    postMessage({ error: String(error?.message ?? error).trim().split("\n").pop() });
  }
};
