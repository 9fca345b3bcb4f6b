import { existsSync } from 'node:fs';
import path from 'node:path';
import { foldersOnPath } from '../shell/find-program.ts';

/** Where version managers and user-level installers put programs, from the home folder. None holds credentials. */
const IN_HOME = [
  '.nvm .fnm .volta .nodenv .bun/bin .deno/bin .yarn/bin .yarn/releases .config/yarn/global .npm-global',
  '.pyenv .rbenv .rvm .rustup .cargo/bin .sdkman .asdf .proto .nix-profile sdk',
  'miniconda3 anaconda3 miniforge3 micromamba .conda/envs .virtualenvs .local/pipx',
  '.local/share/fnm .local/share/mise .local/share/pipx .local/share/pypoetry .local/share/uv/tools',
  '.local/state/mise .config/mise/config.toml .tool-versions',
].flatMap((group) => group.split(' '));

const NAMED_BY = [
  'NVM_DIR PNPM_HOME VOLTA_HOME ASDF_DIR ASDF_DATA_DIR MISE_DATA_DIR PYENV_ROOT CONDA_PREFIX',
  'GOROOT RUSTUP_HOME JAVA_HOME SDKROOT LD_LIBRARY_PATH PIP_FIND_LINKS',
  'SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE PIP_CERT',
].flatMap((group) => group.split(' '));

/** The paths that programs need in order to run. They stay readable when the folder around them is hidden. */
export function toolchainPaths(env: NodeJS.ProcessEnv, home: string): string[] {
  const programFolders = [...foldersOnPath(env), path.dirname(process.execPath)];
  return [
    ...IN_HOME.map((folder) => path.join(home, folder)),
    ...NAMED_BY.flatMap((name) => env[name]?.split(path.delimiter) ?? []),
    ...programFolders.map((folder) => installationOf(path.resolve(folder), home)),
  ];
}

/** A program's libraries lie beside its `bin`. A project or a home folder with a `bin` is no installation. */
export function installationOf(folder: string, home: string): string {
  const parent = path.dirname(folder);
  if (path.basename(parent) === 'node_modules') return parent;
  const has = (name: string) => existsSync(path.join(parent, name));
  const isPrefix = /^(s?bin|shims)$/.test(path.basename(folder)) && ['lib', 'libexec', 'pyvenv.cfg'].some(has);
  // Version managers such as pyenv are clones too, and are told by their `libexec`.
  const isPersonal = (has('.git') && !has('libexec')) || parent === home || parent === path.join(home, '.local');
  return isPrefix && !isPersonal ? parent : folder;
}
