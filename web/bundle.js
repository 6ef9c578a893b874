/**
 * Bundles each src/<page>/main.ts as pages/<page>.js and pages/<page>.css, with the licences of what they hold.
 * CMake runs it in the directory to which it has installed the packages.
 */

import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join, resolve } from "node:path";
import { argv } from "node:process";

const packages = resolve("node_modules");
const { buildSync } = createRequire(`${packages}/`)("esbuild");
const read = (...path) => readFileSync(join(...path), "utf8");
const manifestOf = (directory) => JSON.parse(read(directory, "package.json"));

const MIT_NOTICE = /Copyright (\(c\) )?\d[^]*?DEALINGS\W+IN\W+THE\W+SOFTWARE\./gi;

/** The package's licence file; without one, the notices in its README and its bundled files; or else its author's. */
function noticeOf(directory, bundledFiles) {
  const named = (pattern) =>
    readdirSync(directory)
      .filter((name) => pattern.test(name))
      .map((name) => join(directory, name));
  const [file] = named(/^licen[cs]e/i);
  if (file) return read(file).trim();
  const { name, license, author } = manifestOf(directory);
  if (!/\bMIT\b/.test(license))
    throw new Error(`${name} has no licence file; add its notice in web/bundle.js`);
  const found = [...named(/^readme/i), ...bundledFiles].flatMap((path) => read(path).match(MIT_NOTICE) ?? []);
  if (found.length > 0) return found.join("\n\n").replace(/^\/\/ ?/gm, "");
  // The terms are the same for every package under this licence.
  return read(packages, "esbuild/LICENSE.md")
    .replace(/^Copyright.*/m, `Copyright (c) ${author.name ?? author}`)
    .trim();
}

/** The directories of the packages among `files`, and of all that these need, since some inline what they need. */
function packagesOf(files) {
  const directories = new Set(
    files.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []),
  );
  for (const directory of directories) {
    const places = createRequire(`${directory}/`).resolve.paths("package");
    for (const name of Object.keys(manifestOf(directory).dependencies ?? {})) {
      directories.add(places.map((place) => join(place, name)).find(existsSync));
    }
  }
  return [...directories].sort();
}

/** A comment with the notices for `files`, each text once. */
function licenceComment(files) {
  const namesByNotice = new Map();
  for (const directory of packagesOf(files)) {
    const notice = noticeOf(
      directory,
      files.filter((file) => file.startsWith(`${directory}/`)),
    );
    const { name, version } = manifestOf(directory);
    namesByNotice.set(notice, [...(namesByNotice.get(notice) ?? []), `${name} ${version}`]);
  }
  const text = [...namesByNotice]
    .map(([notice, names]) => `== ${names.join(", ")} ==\n\n${notice}`)
    .join("\n\n");
  if (/\*\/|<\/script|<!--/i.test(text)) throw new Error("a licence holds text that would end its comment");
  return `/*! Third-party licences\n\n${text}\n*/\n`;
}

mkdirSync("pages", { recursive: true });
for (const entryPoint of argv.slice(2)) {
  const { metafile, outputFiles } = buildSync({
    entryPoints: [entryPoint],
    outfile: `pages/${basename(resolve(entryPoint, ".."))}.js`,
    nodePaths: [packages],
    loader: { ".woff2": "dataurl" },
    target: "es2024",
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
  });
  const licences = licenceComment(Object.keys(metafile.inputs).map((file) => resolve(file)));
  for (const { path, text } of outputFiles)
    writeFileSync(path, path.endsWith(".js") ? licences + text : text);
}
