import { chooseModels } from '../../agents/profiles/profiles.ts';
import { bullets, fenced, joinParagraphs, renderPrompt, section } from '../../agents/prompt.ts';
import { forNaming } from '../../config/models.ts';
import { plural } from '../../config/words.ts';
import { fullRequest } from '../../graph/record.ts';
import type { Project } from '../../jobs/project.ts';
import { agentRecord } from '../../jobs/record.ts';
import { contextTokensOf } from '../../models/catalogue.ts';
import { DEFAULT_WINDOW } from '../../models/model.ts';
import { type Batch, type Migration, pilotOf } from '../../shapes/batch.ts';
import { visibleDiff } from '../../workspace/git/diff.ts';
import { clip } from '../../workspace/shell/clip.ts';

const EXAMPLE_CHARACTERS = 12_000;
/** About a tenth of a small window. */
const CHARACTERS_PER_WINDOW_TOKEN = 0.3;
const CORRECTION_CHARACTERS = 4000;

/** All that a batch needs is in its request, so the Reviewer and any kind of Coder read the same. */
export async function requestFor(project: Project, migration: Migration, batch: Batch): Promise<string> {
  const { recipe, batches, globs, codemod } = migration;
  return joinParagraphs(
    recipe,
    renderPrompt('batch', {
      number: batch.number,
      count: batches.length,
      files: bullets(batch.files),
      globs: globs.join(' '),
    }),
    codemod !== null && renderPrompt('batch-codemod', { command: fenced(codemod) }),
    await describePilot(project, migration),
  );
}

async function describePilot(project: Project, migration: Migration): Promise<string | undefined> {
  const { store, repository, isHidden, settings } = project;
  const { runId, commit, shared = [] } = pilotOf(migration) ?? {};
  if (!runId || !commit) return undefined;

  const { coder } = chooseModels(settings, forNaming(project));
  const window = coder ? await contextTokensOf(coder.endpoint) : DEFAULT_WINDOW;
  const budget = Math.min(EXAMPLE_CHARACTERS, window * CHARACTERS_PER_WINDOW_TOKEN);
  const diff = await visibleDiff(repository.git, { from: `${commit}^`, to: commit }, isHidden);
  const run = { ...(await store.runs.row(runId)), runId };
  const exchanges = (await fullRequest(run, agentRecord(project, run))).slice(run.prompt.length).trim();
  return joinParagraphs(
    section('The approved pilot', renderPrompt('batch-pilot'), fenced(fitExample(diff, { shared, budget }))),
    section('Said about the pilot, and true of this batch too', clip(exchanges, CORRECTION_CHARACTERS)),
  );
}

/** Whole files of a diff, as many as fit. Shared files, such as a new helper, come first and get up to half. */
export function fitExample(diff: string, { shared, budget }: { shared: string[]; budget: number }): string {
  const patches = diff.split(/\n(?=diff --git )/);
  const isShared = (patch: string) => shared.some((file) => patch.split('\n', 1)[0]?.endsWith(` b/${file}`));
  const own = patches.filter((patch) => !isShared(patch));
  const groundwork = takeWithin(patches.filter(isShared), budget / 2);
  const shown = [...groundwork, ...takeWithin(own, budget - groundwork.join('').length)];
  const omitted = patches.length - shown.length;
  return [...shown, ...(omitted > 0 ? [`[… and ${plural(omitted, 'more file')}]`] : [])].join('\n');
}

/** If none fits, the first is cut. */
function takeWithin(patches: string[], budget: number): string[] {
  let left = budget;
  const fitting = patches.filter(({ length }) => {
    if (length > left) return false;
    left -= length;
    return true;
  });
  return fitting.length > 0 ? fitting : patches.slice(0, 1).map((patch) => clip(patch, budget));
}
