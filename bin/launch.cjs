const { existsSync, readFileSync } = require('node:fs');
const nodeModule = require('node:module');
const { dirname, join } = require('node:path');
const { Script } = require('node:vm');

const dist = join(dirname(__dirname), 'dist');

/** Where the build leaves a bundle's bytecode, which only the engine that wrote it can read. */
function cachePathOf(name) {
  return join(dist, `${name}.${process.versions.v8}.${process.arch}.cache`);
}

/** Runs a bundle as `require` would, which on Node 20 cannot be given bytecode. */
function runScript(name, cachedData) {
  const filename = join(dist, `${name}.cjs`);
  // The build writes ASCII, which needs no decoding.
  const source = `(function (require, __filename, __dirname) {${readFileSync(filename, 'latin1')}\n})`;
  // The bytecode keeps this name, and is shipped, so it must not be a path of the machine that builds.
  const script = new Script(source, { filename: `grantplan/dist/${name}.cjs`, cachedData });
  script.runInThisContext()(nodeModule.createRequire(filename), filename, dist);
  return script;
}

function savedBytecode(name) {
  try {
    return readFileSync(cachePathOf(name));
  } catch {
    return undefined;
  }
}

function launch(name) {
  const bundle = join(dist, `${name}.cjs`);
  const bytecode = savedBytecode(name);
  if (!existsSync(bundle)) {
    process.stderr.write(`error: grantplan is not built. Run "npm ci" in ${dirname(dist)}\n`);
    process.exitCode = 2;
  } else if (bytecode) {
    runScript(name, bytecode);
  } else {
    nodeModule.enableCompileCache?.();
    require(bundle);
  }
}

module.exports = { cachePathOf, launch, runScript };
