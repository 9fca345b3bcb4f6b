// What no commit may gain: a secret that Burnish knows, or the mask of one. Edits, attempts and kept work all ask here.
import { REDACTED } from '../../../config/secrets/scrub.ts';
import type { Range } from '../../../workspace/git/diff.ts';
import {
  describeLeaks,
  leaksIn,
  listFaults,
  type Rewrite,
  rewritesHolding,
  type Scene,
} from '../../../workspace/leaks.ts';
import { masksIn, type Sources } from './masks.ts';

export interface Vetting extends Scene {
  /** Called only when there is something to look into. */
  sources(): Promise<Sources>;
}

export interface Uncommittable {
  kind: keyof typeof REMEDIES;
  file: string;
  /** Names the place, and never the secret. */
  fault: string;
}

const REMEDIES = {
  secret:
    'A change may add no secret. Use a made-up value, or read it from the environment. An edit cannot match masked text, so write the file anew with write_file.',
  mask: 'The real text is hidden from you, and must not be lost. Edit only the text around it, or move it with a command: mv or cp for a file, sed for lines. Where new code needs such a value, make one up or read it from the environment.',
};

export async function uncommittableIn(vetting: Vetting, all: Rewrite[]): Promise<Uncommittable[]> {
  const { secrets } = vetting;
  const rewrites = all.filter(
    ({ file, after }) => after.includes(REDACTED) || secrets.find(`${file}\n${after}`).length > 0,
  );
  if (rewrites.length === 0) return [];
  const sources = await vetting.sources();
  const leaks = await leaksIn(vetting, rewrites, sources.base);
  const masks = await masksIn(vetting, rewrites, sources);
  return [
    ...leaks.map((leak): Uncommittable => ({ kind: 'secret', file: leak.file, fault: describeLeaks([leak], secrets) })),
    ...masks.map(
      ({ file, line }): Uncommittable => ({
        kind: 'mask',
        file,
        fault: `${REDACTED} in ${file}:${line} stands for a secret that was masked`,
      }),
    ),
  ];
}

export async function uncommittableOfChange(vetting: Vetting, range: Range): Promise<Uncommittable[]> {
  return uncommittableIn(vetting, await rewritesHolding(vetting.git, range, [REDACTED, ...vetting.secrets.spellings]));
}

export function faultsOf(found: Uncommittable[]): string {
  return listFaults(found.map(({ fault }) => fault));
}

/** For the Coder. */
export function withRemedies(found: Uncommittable[]): string {
  return [`${faultsOf(found)}.`, ...new Set(found.map(({ kind }) => REMEDIES[kind]))].join(' ');
}
