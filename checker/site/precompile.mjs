// Run by vendor.py, beside node_modules. It writes Pyodide's standard library to standard output,
// with the modules that every start imports compiled. That shortens the start, whereas compiling
// the rest too would only add to the download.

import { loadPyodide } from "pyodide";

const python = await loadPyodide();
const archive = python.runPython(`
import importlib.util, io, marshal, sys, zipfile
import copy, ctypes, dataclasses, datetime, decimal, difflib, doctest, fractions, gzip, hashlib
import importlib.metadata, ipaddress, json, pickle, platform, queue, secrets, statistics
import subprocess, tempfile, tomllib, typing, unittest, uuid, zoneinfo

(library,) = (entry for entry in sys.path if entry.endswith(".zip"))
loaded = {getattr(m, "__file__", "") for name, m in sys.modules.items() if "pyodide" not in name}
header = importlib.util.MAGIC_NUMBER + bytes(12)
packed = io.BytesIO()
with zipfile.ZipFile(library) as old, zipfile.ZipFile(packed, "w") as new:
    for name in old.namelist():
        data, path = old.read(name), f"{library}/{name}"
        if path in loaded:
            name, data = f"{name}c", header + marshal.dumps(compile(data, path, "exec", optimize=2))
        new.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
packed.getvalue()
`);
process.stdout.write(archive.toJs());
