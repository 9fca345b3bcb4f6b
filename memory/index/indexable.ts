import type { TreeFile } from '../../workspace/git/trees.ts';
import { type Language, languageOf } from '../../workspace/syntax.ts';

/** A file that the index reads. */
export interface SourceFile extends TreeFile {
  language: Language;
  /** Names what was made of the blob. Equal content is indexed once, at whatever path and commit it stands. */
  key: string;
}

const NOT_THE_TEAMS = /(^|\/)(node_modules|vendor|third_party|dist)\/|\.min\.js$|\.d\.ts$/;

export function toSourceFile(file: TreeFile): SourceFile | undefined {
  const language = languageOf(file.path);
  if (!language || NOT_THE_TEAMS.test(file.path)) return undefined;
  return { ...file, language, key: `${file.blob}.${language}` };
}
