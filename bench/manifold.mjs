// Runs npm's manifold-3d for the benchmark. Its first argument is the folder that has that package.
//
//   FOLDER accept OBJ...   prints how many of the files it takes as manifolds
//   FOLDER subtract A B    prints the least CPU milliseconds of five differences, and their volume
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const [folder, job, ...paths] = process.argv.slice(2);
const library = await import(pathToFileURL(join(folder, 'node_modules/manifold-3d/manifold.js')));
const wasm = await library.default();
wasm.setup();

// Faces are joined only by the numbers of their corners, and are divided as fans.
function manifoldOf(path) {
  const positions = [];
  const corners = [];
  for (const line of readFileSync(path, 'utf8').split('\n')) {
    const [keyword, ...words] = line.trim().split(/\s+/);
    if (keyword === 'v') {
      positions.push(...words.slice(0, 3).map(Number));
    }
    for (let i = 2; keyword === 'f' && i < words.length; i++) {
      corners.push(...[0, i - 1, i].map((k) => parseInt(words[k], 10) - 1));
    }
  }
  return new wasm.Manifold(new wasm.Mesh({
    numProp: 3,
    vertProperties: Float32Array.from(positions),
    triVerts: Uint32Array.from(corners),
  }));
}

if (job === 'accept') {
  let accepted = 0;
  for (const path of paths) {
    try {
      manifoldOf(path).delete();
      accepted++;
    } catch (cause) {
      console.error(`${path}: ${cause.message}`);
    }
  }
  console.log(accepted);
} else {
  const [a, b] = paths.map(manifoldOf);
  let least = Infinity;
  let volume = 0;
  for (let run = 0; run < 5; run++) {
    const before = process.cpuUsage();
    const result = a.subtract(b);
    result.numTri(); // it works only when it is asked for something
    const used = process.cpuUsage(before);
    least = Math.min(least, (used.user + used.system) / 1000);
    volume = result.volume();
    result.delete();
  }
  console.log(least, volume);
}
