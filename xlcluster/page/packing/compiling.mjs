// node compiling.mjs FOLDER runs compiling.py in the Pyodide that was fetched into that folder.
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const folder = process.argv[2];
try {
  const { loadPyodide } = await import(pathToFileURL(join(folder, "pyodide", "pyodide.mjs")));
  const pyodide = await loadPyodide({ indexURL: join(folder, "pyodide") });
  pyodide.mountNodeFS("/build", folder);
  pyodide.runPython(`
    import sys
    sys.dont_write_bytecode = True
    sys.path.insert(0, "/build/packages")
    from xlcluster.page.packing.compiling import compile_imports
    compile_imports("/build/stdlib")
  `);
} catch (error) {
  // Node would also print the line of source, which in Pyodide is a megabyte long.
  console.error(String(error));
  process.exit(1);
}
