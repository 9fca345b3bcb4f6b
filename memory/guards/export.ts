import { stringify } from 'yaml';
import { isExclusion, readingsOf } from '../../workspace/globs.ts';
import { dialectsOf } from './languages.ts';
import { withMatcher } from './matcher/matcher.ts';
import { exportedIdOf, ruleOf } from './rule.ts';
import { enforcedOf, type GuardedLesson } from './violations.ts';

/**
 * The enforced guards as one file of rules for `ast-grep scan --rule FILE`; empty if there are none. A rule of ast-grep's
 * has one language, so a guard gets one for each dialect in which it holds.
 */
export function exportGuards(lessons: GuardedLesson[]): Promise<string> {
  return withMatcher(async (matcher) => {
    const documents: string[] = [];
    for (const { id, text, paths, guard } of enforcedOf(lessons)) {
      const files = paths.filter((glob) => !isExclusion(glob)).flatMap(readingsOf);
      const ignores = paths.filter(isExclusion).flatMap((glob) => readingsOf(glob.slice(1)));

      for (const dialect of dialectsOf(guard.language)) {
        const checked = await matcher.ask('check', { language: dialect, guard: ruleOf(guard) });
        if ('error' in checked) continue;
        const { language, ...rule } = checked.guard;
        const head = { id: exportedIdOf(id, guard, dialect), language, severity: 'error', message: literal(text) };
        const scope = { ...(files.length > 0 && { files }), ...(ignores.length > 0 && { ignores }) };
        documents.push(stringify({ ...head, ...scope, ...rule }, { lineWidth: 0, aliasDuplicateObjects: false }));
      }
    }
    return documents.join('---\n');
  });
}

/** In a message, ast-grep takes `$NAME` for a metavariable, and has no escape. An invisible joiner keeps the two apart. */
const literal = (text: string) => text.replace(/\$(?=[A-Z_\d])/g, '$\u2060');
