// Makes chokidar speak fa2json's contract: node chokidar_adapter.mjs MOUNTPOINT
import { realpathSync } from "node:fs";
import { watch } from "chokidar";

const MODIFY = 0x2, CREATE = 0x100, DELETE = 0x200, ONDIR = 0x40000000;
const MASKS = {
  add: CREATE, addDir: CREATE | ONDIR, change: MODIFY, unlink: DELETE, unlinkDir: DELETE | ONDIR,
};

// With `atomic`, it would leave out editors' temporary files.
const options = { ignoreInitial: true, followSymlinks: false, atomic: false };
const watcher = watch(realpathSync(process.argv[2]), options);
watcher.on("error", (error) => console.error(String(error)));
watcher.on("all", (kind, name) => {
  process.stdout.write(JSON.stringify({ mask: MASKS[kind], name }) + "\n");
});
