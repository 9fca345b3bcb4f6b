import { decodeWithoutNul } from '../../config/text-file.ts';
import type { Git } from '../../workspace/git/git.ts';
import { listFiles, readBlobs } from '../../workspace/git/trees.ts';
import type { IsHidden } from '../../workspace/paths.ts';

export interface Document {
  path: string;
  text: string;
  warning?: string;
}

/** In the order in which they get room in a prompt. */
const RULE_FILES = [/^agents\.md$/i, /^claude\.md$/i, /^\.cursorrules$/i, /^\.cursor\/rules\/.+\.mdc?$/i];

/** The repository's rules for agents as they stand at `commit`, so that no attempt can rewrite its own. */
export async function readRules(git: Git, commit: string, isHidden: IsHidden): Promise<Document[]> {
  const files = await listFiles(git, commit);
  const ruleFiles = RULE_FILES.flatMap((pattern) => files.filter(({ path }) => pattern.test(path) && !isHidden(path)));
  const blobs = await readBlobs(
    git,
    ruleFiles.map((file) => file.blob),
  );

  return [...blobs]
    .map(([blob, bytes]) => {
      const path = ruleFiles.find((file) => file.blob === blob)?.path ?? '';
      const { text, warning } = decodeWithoutNul(bytes, path);
      return { path, text: text.trim(), warning };
    })
    .filter((rule) => rule.text !== '');
}
