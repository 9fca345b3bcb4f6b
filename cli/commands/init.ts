import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { NO_REVIEWER } from '../../agents/outside/caveats.ts';
import { CoderSetting } from '../../config/sections/coder.ts';
import type { Settings } from '../../config/settings.ts';
import { loadSettings, SETTINGS_FILE } from '../../config/settings-file.ts';
import { openSettingsText } from '../../config/settings-text.ts';
import { findFile } from '../../config/text-file.ts';
import { validate } from '../../config/validation.ts';
import { detectChecks } from '../../workspace/checks/detect/detect.ts';
import { findPreCommitHook, type PreCommitHook } from '../../workspace/checks/detect/pre-commit.ts';
import { findCheckout, requireCommit } from '../../workspace/git/repository.ts';
import { type CommonOptions, type Result, repoOf } from '../command.ts';
import { indent, table } from '../output/words.ts';

export async function init(
  options: CommonOptions & { model?: string; coder?: string; sandbox?: Settings['sandbox']; force?: boolean },
): Promise<Result> {
  const coder = options.coder === undefined ? undefined : validate(CoderSetting, { preset: options.coder }, '--coder');
  const root = await findCheckout(repoOf(options));
  await requireCommit(root);
  const existing = await findFile(root, SETTINGS_FILE);
  const { sandbox } = options;
  if (existing && sandbox && !options.force) {
    // A file that does not load cannot be edited safely.
    await loadSettings(root);
    await (await openSettingsText(root, 'sandbox')).save(sandbox);
    const text = `Set "sandbox" to "${sandbox}" in ${existing}. Nothing else there has changed.`;
    return { json: { file: existing, written: true, settings: { sandbox } }, text };
  }

  const preCommit = await findPreCommitHook(root);
  const hookLines = preCommit ? offerOf(preCommit) : [];
  if (existing && !options.force) {
    return {
      json: { file: existing, written: false, preCommit },
      text: [
        `${existing} exists, and was left as it is. --force replaces it.`,
        ...(coder ? [`To keep it, add "coder": ${JSON.stringify(coder)} to it.`] : []),
        ...hookLines,
      ].join('\n'),
    };
  }

  const checks = await detectChecks(root);
  const hasChecks = Object.keys(checks).length > 0;
  const model = options.model?.trim();
  const models = coder ? { reviewer: model } : { coder: model };
  const needsModel = !model && !process.env.BURNISH_MODEL;
  // With no "checks" key, each run detects them again, and so finds the tests that are added later.
  const settings = {
    ...(coder && { coder }),
    ...(model && { models }),
    ...(hasChecks && { checks }),
    ...(sandbox && { sandbox }),
  };
  const file = existing ?? path.join(root, SETTINGS_FILE);
  await writeFile(file, `${JSON.stringify(settings, null, 2)}\n`);

  const lines = [
    hasChecks ? `Wrote ${file} with these checks:\n${indent(table(Object.entries(checks)))}` : `Wrote ${file}.`,
    !checks.test && 'No test command was detected. Set checks.test there, or nothing will test the changes.',
    needsModel && coder && NO_REVIEWER,
    needsModel && !coder && 'Set a model: BURNISH_MODEL=openai:NAME or anthropic:NAME, with its key.',
    ...hookLines,
    'Next: burnish doctor',
  ];
  return { json: { file, written: true, settings, preCommit }, text: lines.filter(Boolean).join('\n') };
}

function offerOf({ file, command, frozen, setup, copy }: PreCommitHook): string[] {
  const settings = Object.entries({ setup, lint: command, frozen }).filter(([, value]) => value);
  return [
    `Found a pre-commit hook in ${file}. Burnish runs no hook when it commits, but can run this one as a check.`,
    ...(copy ? ['It is in no commit, so no run can see it. Run this, then commit:', indent(copy)] : []),
    'Add this under "checks". Where a command is there already, join the two with &&.',
    indent(settings.map(([key, value]) => `"${key}": ${JSON.stringify(value)}`).join(',\n')),
  ];
}
