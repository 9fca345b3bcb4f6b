import { type CodeFunction, cutSource } from '../../memory/functions/cut.ts';
import type { Language } from '../../workspace/syntax.ts';

export async function cutFunctions(language: Language, source: string): Promise<CodeFunction[]> {
  return (await cutSource(language, source)).functions;
}
