// npm runs this before it packs or links the package, for an install from git, and after any install in a clone.
import { existsSync } from 'node:fs';
import { run } from '../run.mjs';

const { npm_command: command, npm_config_global: isGlobal } = process.env;

// `npm ci` is the first step of dev/setup.mjs, which builds by itself.
if (command === 'ci') process.exit(0);

if (existsSync('node_modules/.bin/tsx')) {
  run('node_modules/.bin/tsx', ['dev/build.ts']);
} else if (command === 'pack' || command === 'link') {
  // These are meant for the package, and would keep the tools that build it from being installed.
  delete process.env.npm_config_dry_run;
  delete process.env.npm_config_global;
  run(process.execPath, ['dev/setup.mjs']);
} else if (isGlobal) {
  console.error('npm cannot build a package while it installs it globally. Run `npm pack URL`, and install that file.');
  process.exit(2);
} else {
  // An install that leaves the build's tools out, such as `npm install --omit=dev`, is not asking for a build.
  process.exit(0);
}
run('node_modules/.bin/tsx', ['dev/package/declarations.ts']);
