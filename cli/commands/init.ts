import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { SETTINGS_FILE } from '../../config/settings-file.ts';
import { findFile } from '../../config/text-file.ts';
import { detectChecks } from '../../workspace/checks/detect/detect.ts';
import { findCheckout, requireCommit } from '../../workspace/git/repository.ts';
import { type CommonOptions, type Result, repoOf } from '../command.ts';
import { indent, table } from '../output/words.ts';

export async function init(options: CommonOptions & { model?: string; force?: boolean }): Promise<Result> {
  const root = await findCheckout(repoOf(options));
  await requireCommit(root);
  const existing = await findFile(root, SETTINGS_FILE);
  if (existing && !options.force) {
    return {
      json: { file: existing, written: false },
      text: `${existing} exists, and was left as it is. --force replaces it.`,
    };
  }

  const checks = await detectChecks(root);
  const hasChecks = Object.keys(checks).length > 0;
  const model = options.model?.trim();
  // With no "checks" key, each run detects them again, and so finds the tests that are added later.
  const settings = { ...(model && { models: { coder: model } }), ...(hasChecks && { checks }) };
  const file = existing ?? path.join(root, SETTINGS_FILE);
  await writeFile(file, `${JSON.stringify(settings, null, 2)}\n`);

  const lines = [
    hasChecks ? `Wrote ${file} with these checks:\n${indent(table(Object.entries(checks)))}` : `Wrote ${file}.`,
    !checks.test && 'No test command was detected. Set checks.test there, or nothing will test the changes.',
    !model && !process.env.BURNISH_MODEL && 'Set a model: BURNISH_MODEL=openai:NAME or anthropic:NAME, with its key.',
    'Next: burnish doctor',
  ];
  return { json: { file, written: true, settings }, text: lines.filter(Boolean).join('\n') };
}
