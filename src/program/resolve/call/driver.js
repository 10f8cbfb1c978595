// Calls the student's function. `mod.rs` describes the input and the result file.
// This file uses no syntax that Node 12 lacks, because Gradescope has that version.
"use strict";

const fs = require("fs");
const path = require("path");
const { pathToFileURL } = require("url");

const NAME = "@NAME@";
const RETURNS_NOTHING = "@RETURNS@" === "nothing";
const MAX_DEPTH = 100;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const BIG_INTEGER_KEY = "minejudge-bigint";

const resultPath = path.resolve("@RESULT@");

/** The returned value has no form in JSON. */
class Unsupported extends Error {}

/** Parses one argument. An integer that a Number cannot hold exactly becomes a BigInt. */
function parse(line) {
  if (!/\d{16}/.test(line)) return JSON.parse(line);
  const isExact = (token) => Number.isFinite(+token) && BigInt(+token) === BigInt(token);
  const marked = line.replace(STRING_OR_NUMBER, (token) =>
    /^-?\d+$/.test(token) && !isExact(token) ? `{"${BIG_INTEGER_KEY}":"${token}"}` : token
  );
  return JSON.parse(marked, (_, value) =>
    value && value[BIG_INTEGER_KEY] ? BigInt(value[BIG_INTEGER_KEY]) : value
  );
}

function toJson(value, depth) {
  if (depth > MAX_DEPTH) throw new Unsupported(`a value that is nested more than ${MAX_DEPTH} deep`);
  if (value === undefined || value === null) return "null";
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "boolean" || typeof value === "bigint") return String(value);
  if (typeof value === "number") {
    if (!Number.isFinite(value)) throw new Unsupported(`\`${value}\``);
    // JavaScript writes 2 ** 60 as 1152921504606847000, which is another integer.
    const size = Math.abs(value);
    return String(size > Number.MAX_SAFE_INTEGER && size < 1e21 ? BigInt(value) : value);
  }
  if (Array.isArray(value) || ArrayBuffer.isView(value)) {
    return `[${Array.from(value, (item) => toJson(item, depth + 1)).join(",")}]`;
  }
  if (![Object.prototype, null].includes(Object.getPrototypeOf(value))) {
    throw new Unsupported(`a value of the type \`${value.constructor.name}\``);
  }
  const member = (key) => `${JSON.stringify(key)}:${toJson(value[key], depth + 1)}`;
  return `{${Object.keys(value).map(member).join(",")}}`;
}

function resultLine(kind, value) {
  try {
    return `${kind} ${toJson(value, 0)}`;
  } catch (error) {
    if (error instanceof Unsupported) return `unsupported ${error.message}`;
    throw error;
  }
}

/** Loads the student's file, and returns the function with the object to call it on. */
async function findFunction(file) {
  Object.assign(globalThis, require("./queues.cjs")(fs.readFileSync(file, "utf8")));
  const builtIn = globalThis[NAME];
  const exported = await import(pathToFileURL(file).href);
  // minejudge has added a last line to the file, which sets `minejudgeLookUp`.
  const lookUp = (name) => {
    try {
      return globalThis.minejudgeLookUp(name);
    } catch (_) {
      return (exported.default || {})[name] || exported[name];
    }
  };
  const Solution = lookUp("Solution");
  if (typeof Solution === "function") {
    const isStatic = Object.getOwnPropertyNames(Solution).includes(NAME);
    const owner = isStatic || !Solution.prototype ? Solution : new Solution();
    if (typeof owner[NAME] === "function") return [owner[NAME], owner];
  }
  const found = lookUp(NAME);
  return [found === builtIn ? undefined : found, undefined];
}

async function call(file, args) {
  const [found, owner] = await findFunction(file);
  if (typeof found !== "function") return "missing";
  // JavaScript allows any number of arguments, so another number is only reported as a hint.
  const hasOptional = /^[^)]*(=(?!>)|\.\.\.)|\barguments\b/.test(String(found));
  if (found.length > args.length || (found.length < args.length && !hasOptional)) {
    fs.writeFileSync(resultPath, `declares ${found.length}\n`);
  }
  const value = await found.apply(owner, args);
  if (RETURNS_NOTHING && args.length > 0) return resultLine("argument", args[0]);
  if (value !== undefined) return resultLine("returned", value);
  const line = resultLine("nothing", args[0]);
  return line.startsWith("nothing") ? line : "nothing null";
}

/** Prints an exception without this driver's calls. */
function showException(error) {
  const isOwn = (line) => !/^ +at /.test(line) || !(line.includes(__filename) || /\bnode:/.test(line));
  const hasTrace = error instanceof Error && typeof error.stack === "string";
  console.error(hasTrace ? error.stack.split("\n").filter(isOwn).join("\n") : `Uncaught ${String(error)}`);
}

const { dir: folder, base } = path.parse(path.resolve(process.argv[2]));
const input = fs.readFileSync(0, "utf8").split("\n").filter(Boolean);
// The process ends at once, so that a timer or a reader in the student's file does not run.
call(path.join(folder, `@COPY_PREFIX@${base}`), input.map(parse)).then(
  (line) => {
    fs.appendFileSync(resultPath, `${line}\n`);
    process.exit(0);
  },
  (error) => {
    showException(error);
    process.exit(1);
  }
);
