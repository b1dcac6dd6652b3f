// Runs Python away from the page, which therefore never freezes and can stop it at any moment.
// The first message brings the runtime's files. Each later one is a task for xlcluster/page/session.py.

const INPUTS = "/inputs";
const OUTPUTS = "/outputs";
const TYPES = { mjs: "text/javascript", wasm: "application/wasm" };

let started;

self.onmessage = async ({ data }) => {
  try {
    started ??= start(data);
    const python = await started;
    postMessage({ answer: data.task ? await perform(python, data) : {} });
  } catch (error) {
    postMessage({ failure: String(error) });
  }
};

async function start(embedded) {
  // Pyodide fetches its files. It gets them from the page's memory, since the network is forbidden.
  self.fetch = async (address) => unpack(embedded, String(address).split("/").pop());
  const load = async (name) => import(URL.createObjectURL(await unpack(embedded, name).blob()));
  const [loader, interpreter] = await Promise.all([load("pyodide.mjs"), load("pyodide.asm.mjs")]);
  const packages = unpack(embedded, "packages.zip").arrayBuffer();
  const pyodide = await loader.loadPyodide({ indexURL: "file:///", createPyodideModule: interpreter.default });

  pyodide.unpackArchive(await packages, "zip", { extractDir: "/packages" });
  pyodide.runPython(`
    import gc, sys
    gc.set_threshold(50_000)  # imports and sheets make many objects, and little garbage
    sys.path[0] = "/packages"  # in place of the current folder, where a user's file could pass for a module
    sys.dont_write_bytecode = True
  `);
  pyodide.FS.mkdir(INPUTS);
  pyodide.FS.chdir(INPUTS);
  const report = (news) => postMessage({ news: JSON.parse(news) });
  return { disk: pyodide.FS, session: pyodide.pyimport("xlcluster.page.session").Session(OUTPUTS, report) };
}

function unpack(embedded, name) {
  const text = atob(embedded[name]);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "Content-Type": TYPES[name.split(".").pop()] ?? "" } });
}

async function perform({ disk, session }, { task, request, files }) {
  const contents = await Promise.all(files.map((file) => file.arrayBuffer()));
  for (const name of disk.readdir(INPUTS)) {
    if (name !== "." && name !== "..") disk.unlink(name);
  }
  files.forEach((file, at) => disk.writeFile(file.name, new Uint8Array(contents[at])));
  const answer = JSON.parse(session.answer(task, JSON.stringify(request)));
  answer.files &&= answer.files.map((path) => new File([disk.readFile(path)], path.split("/").pop()));
  return answer;
}
