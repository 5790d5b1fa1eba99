// Runs the Python on standard input in the Pyodide that npm put under the folder named, and prints its value.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";

const { loadPyodide } = createRequire(resolve(process.argv[2], "index.js"))("pyodide");
const source = readFileSync(0, "utf8");
const pyodide = await loadPyodide();
try {
  console.log(pyodide.runPython(source));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
