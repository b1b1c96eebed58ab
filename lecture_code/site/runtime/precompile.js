// Runs precompile.py in the page's Python. Deno starts it in the folder of that Python.
const [home, given, made] = Deno.args;
const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(["pyodide.js", "pyodide.asm.js"].map((name) => import(`${home}/${name}`)));
const python = await loadPyodide({ createPyodideModule, indexURL: ".", stdLibURL: `${given}/python_stdlib.zip` });
python.mountNodeFS("/given", given);
python.mountNodeFS("/made", made);
python.runPython(Deno.readTextFileSync(new URL("precompile.py", import.meta.url)));
