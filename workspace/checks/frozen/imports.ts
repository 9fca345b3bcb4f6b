import path from 'node:path';
import { isUnderCheck, type Project } from './named.ts';

const RELATIVE = /(?:\bfrom|\b(?:import|require)\(|"extends" *:) *['"](\.\.?\/[^'"]+)['"]/g;
const ENDINGS = ['', '.js', '.ts', '.mjs', '.cjs', '.json'];

/** `files`, with the shared configuration that they import or extend. */
export async function withImports(files: string[], project: Project): Promise<Set<string>> {
  const reached = new Set(files);
  for (let fresh = files; fresh.length > 0; ) {
    const imported = [...(await project.read(fresh))].flatMap(([file, text]) =>
      [...text.matchAll(RELATIVE)].flatMap(([, specifier = '']) => {
        const stem = path.posix.join(path.posix.dirname(file), specifier);
        return ENDINGS.map((ending) => stem + ending).find((candidate) => project.paths.has(candidate)) ?? [];
      }),
    );
    fresh = imported.filter((file) => !reached.has(file) && !isUnderCheck(file) && !file.endsWith('package.json'));
    for (const file of fresh) reached.add(file);
  }
  return reached;
}
