// Bundles the dashboard into `web` in the given folder, with a gzip twin of each text file.
import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const out = path.join(process.argv[2], "web");
const { dependencies } = JSON.parse(fs.readFileSync("package.json", "utf8"));

const { outputFiles } = await build({
  entryPoints: { app: "src/main.tsx" },
  outdir: out,
  write: false,
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: "es2022",
  loader: { ".woff2": "file" },
  legalComments: "none",
  logLevel: "warning",
});

const licenceOf = (name) => `${name}\n\n${fs.readFileSync(`node_modules/${name}/LICENSE`, "utf8")}`;
const files = [
  ...outputFiles.map((file) => [path.basename(file.path), file.contents]),
  ...fs.readdirSync("static").map((name) => [name, fs.readFileSync(`static/${name}`)]),
  ["licenses.txt", Object.keys(dependencies).map(licenceOf).join("\n\n")],
];

// Chunks are named by their content, so those of earlier builds would pile up.
fs.rmSync(out, { recursive: true, force: true });
fs.mkdirSync(out, { recursive: true });
for (const [name, content] of files) {
  const file = path.join(out, name);
  fs.writeFileSync(file, content);
  if (!name.endsWith(".woff2")) fs.writeFileSync(`${file}.gz`, gzipSync(content, { level: 9 }));
}
