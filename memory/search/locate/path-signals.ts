import { isSample } from '../../../workspace/test-files.ts';
import { termsOf } from '../../terms.ts';
import { isGeneric, quote, type Wording } from './request.ts';
import { relative, type Signals, signalOf } from './signals.ts';
import type { Role, Tree } from './tree.ts';
import type { FileSignal } from './weights.ts';

/** Such a file goes by its folder's name. */
const NAMED_FOR_FOLDER = /^(index|mod|__init__|lib|main)$/;
const SIDE_FOLDER = /(^|\/)(examples?|samples?|demos?|playground|bench\w*|docs?)\//i;
const LONGEST_RUN = 4;
/** A name of this many letters is not spelled out by chance. */
const TELLING_LENGTH = 12;

/** What the files' paths say, and what kind of file a request like this is about. */
export function pathSignals(tree: Tree, wording: Wording): Signals<FileSignal> {
  const places = placesOf(tree, wording);
  const holders = new Map<string, number>();
  for (const { held } of places.filter((_, file) => tree.isSource(file))) {
    for (const term of held) holders.set(term, (holders.get(term) ?? 0) + 1);
  }
  const worthOf = (term: string) =>
    ((wording.terms.get(term)?.weight ?? 0) * Math.log1p(tree.sourceCount / ((holders.get(term) ?? 0) + 1))) /
    Math.log1p(tree.sourceCount);
  const sum = (terms: string[]) => terms.reduce((total, term) => total + worthOf(term), 0);

  const scope = termsOf(wording.scope ?? '').filter((term) => !isGeneric(term));
  const inScope = (held: string[]) => scope.filter((term) => held.includes(term)).length / (scope.length || 1);
  const why = (file: number) => {
    const { held = [], name, folder } = places[file] ?? {};
    return `its path has ${quote(wording, held) || `"${name?.spelled || folder?.last.spelled}"`}`;
  };
  const is = (role: Role, isAsked = true) => signalOf(tree.roles, (own) => isAsked && own === role);

  return {
    path: { values: relative(signalOf(places, ({ held }) => sum(held)).values, tree.isSource), why },
    folders: { ...signalOf(places, ({ held, name }) => sum(held) - sum(name.held)), why },
    wholeName: { ...signalOf(places, ({ name }) => Math.min(name.spelled.length / TELLING_LENGTH, 1)), why },
    wholeFolder: { ...signalOf(places, ({ folder }) => folder.last.spelled !== '' || folder.last.isWhole), why },
    scopeInPath: { ...signalOf(places, ({ held }) => inScope(held)), why },
    fileNamed: { ...signalOf(places, ({ isNamed }) => isNamed), why: () => 'the request names it' },
    otherNamed: signalOf(places, ({ isNamed }, file) => isNamed && !tree.isSource(file)),
    depth: signalOf(places, ({ folder }) => Math.log(folder.depth)),
    isAside: signalOf(places, ({ folder }, file) => folder.isAside && tree.isSource(file)),
    isTest: is('test'),
    isDocs: is('docs'),
    isOther: is('other'),
    testsAsked: is('test', wording.isAboutTests),
    docsAsked: is('docs', wording.isAboutDocs),
  };
}

/** For each file, the request's terms that its name and its folders hold. */
function placesOf({ files }: Tree, { text, terms }: Wording) {
  const lowered = text.toLowerCase();
  const runs = runsOf(lowered.match(/[a-z\d]+/g) ?? []);
  const namedPaths = new Set(lowered.match(/[\p{L}\d_.-]*[\p{L}\d]/gu));

  const readName = remembering((name) => {
    const own = [...new Set(termsOf(name))];
    const held = own.filter((term) => terms.has(term));
    const letters = name.toLowerCase().replace(/[^a-z\d]/g, '');
    return { held, isWhole: held.length > 0 && held.length === own.length, spelled: runs.has(letters) ? letters : '' };
  });
  const readFolder = remembering((folder) => {
    const names = folder.split('/');
    return {
      held: [...new Set(names.flatMap((name) => readName(name).held))],
      last: readName(names.at(-2) ?? ''),
      depth: names.length,
      isAside: isSample(folder) || SIDE_FOLDER.test(folder),
    };
  });

  return files.map(({ path }) => {
    const start = path.lastIndexOf('/') + 1;
    const folder = readFolder(path.slice(0, start));
    const base = path.slice(start);
    const stem = base.replace(/(?<=.)\.[^.]*$/, '');
    const name = NAMED_FOR_FOLDER.test(stem) ? folder.last : readName(stem);
    const held = name.held.length > 0 ? [...new Set([...name.held, ...folder.held])] : folder.held;
    // A file called `build` is not named by every request with that word.
    return { folder, name, held, isNamed: /[.A-Z]/.test(base) && namedPaths.has(base.toLowerCase()) };
  });
}

/** Neighbouring words written as one, so that "reverse proxy" meets `reverseproxy`. */
function runsOf(words: string[]): Set<string> {
  const lengths = Array.from({ length: LONGEST_RUN }, (_, i) => i + 1);
  return new Set(words.flatMap((_, start) => lengths.map((length) => words.slice(start, start + length).join(''))));
}

function remembering<T>(read: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    const value = known.get(key) ?? read(key);
    known.set(key, value);
    return value;
  };
}
