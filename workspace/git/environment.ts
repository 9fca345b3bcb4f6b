/** The variables of git's that say how to reach a remote, or where its programs and the user's settings are. */
const HARMLESS =
  /^GIT_(SSH|SSL_|PROXY_|HTTP_|LFS_|ASKPASS$|ALLOW_PROTOCOL$|EXEC_PATH$|CEILING_|DISCOVERY_|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_|VALUE_))/;

export const OWN_EMAIL = 'burnish@localhost';

/** Holds the id of the process that started a git, a colon, and its data folder. */
export const MARK = 'BURNISH_STARTED_BY';

const FIXED = {
  GIT_AUTHOR_NAME: 'Burnish',
  GIT_AUTHOR_EMAIL: OWN_EMAIL,
  GIT_COMMITTER_NAME: 'Burnish',
  GIT_COMMITTER_EMAIL: OWN_EMAIL,
  GIT_TERMINAL_PROMPT: '0',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_LITERAL_PATHSPECS: '1',
  // A replacement is this clone's alone, and a commit made from one would differ from its parent everywhere else.
  GIT_NO_REPLACE_OBJECTS: '1',
  LC_ALL: 'C',
  // Or glibc gives zlib's buffers back to the system after each object that git packs, and faults them in again.
  MALLOC_TOP_PAD_: '4194304',
};

/** Git's other variables go: they point at another repository or index, as in a hook, or change what git prints. */
export function gitEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const kept = Object.entries(env).filter(([name]) => !name.startsWith('GIT_') || HARMLESS.test(name));
  return { ...Object.fromEntries(kept), ...FIXED };
}
