import { cp, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { packageFile } from '../../config/package-file.ts';
import type { Settings } from '../../config/settings.ts';
import { SETTINGS_FILE } from '../../config/settings-file.ts';
import { gitIn } from '../../workspace/git/git.ts';

/** Makes a repository of the example shop. Its settings name no checks, so the demo shows them detected. */
export async function copyShop(folder: string, settings: Partial<Settings>): Promise<void> {
  await cp(packageFile('examples', 'shop'), folder, { recursive: true });
  const git = gitIn(folder);
  await git.text(['init', '--quiet', '--initial-branch=main']);
  await git.text(['add', '--all', '--force']);
  await git.text(['commit', '--quiet', '--message=Open the shop']);
  await writeFile(path.join(folder, SETTINGS_FILE), JSON.stringify(settings, null, 2));
}
