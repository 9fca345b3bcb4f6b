import { closest } from 'fastest-levenshtein';
import { z } from 'zod';
import { Problem } from './problem.ts';

/** An object schema whose answer to an unknown key names the nearest valid one. */
export function closedObject<Shape extends z.ZodRawShape>(shape: Shape) {
  const valid = Object.keys(shape);
  return z.strictObject(shape, {
    error: (issue) => {
      if (issue.code !== 'unrecognized_keys') return undefined;
      return issue.keys.map((key) => `unknown key "${key}". Did you mean "${nearest(key, valid)}"?`).join(' ');
    },
  });
}

export function nearest(word: string, choices: readonly string[]): string {
  const byLowerCase = new Map(choices.map((choice) => [choice.toLowerCase(), choice]));
  const lowerCase = word.toLowerCase();
  const names = [...byLowerCase.keys()];
  // An abbreviation is far from its full form by edit distance: "cost" would become "steps", not "costUsd".
  const name = names.find((candidate) => candidate.startsWith(lowerCase)) ?? closest(lowerCase, names);
  return byLowerCase.get(name) ?? name;
}

/** Parses `value`, or throws one Problem that names `subject` and every fault in it. */
export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown, subject: string): z.output<Schema> {
  const result = schema.safeParse(value);
  if (!result.success) throw toProblem(result.error, subject);
  return result.data;
}

export function toProblem(error: z.ZodError, subject: string): Problem {
  const faults = error.issues.map(({ path, message }) => {
    const sentence = /[.?]$/.test(message) ? message : `${message}.`;
    return path.length > 0 ? `${path.join('.')}: ${sentence}` : sentence;
  });
  const oversized = error.issues.some((issue) => issue.code === 'too_big' && issue.origin === 'string');
  return new Problem(oversized ? 'too-large' : 'invalid', `${subject}: ${faults.join(' ')}`);
}

/** One of these lower-case words, however a person capitalises or pads it. */
export function oneOf<const Word extends string>(words: readonly Word[]) {
  return z.preprocess((value) => (typeof value === 'string' ? value.trim().toLowerCase() : value), z.enum(words));
}
