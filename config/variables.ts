import { Problem } from './problem.ts';

/** `${NAME}`, or `${env:NAME}` as editors write it. */
const VARIABLE = /\$\{(?:env:)?(\w+)\}/g;

/** The names of the variables that the texts in some settings refer to. */
export function variablesIn(settings: object): string[] {
  return Array.from(JSON.stringify(settings).matchAll(VARIABLE), ([, name = '']) => name);
}

/** The settings, with each variable that they name filled in. `subject` begins the error for one that is not set. */
export function fillVariables<T extends object>(settings: T, env: NodeJS.ProcessEnv, subject: string): T {
  const fill = (_: string, name: string) => {
    const value = env[name];
    if (value !== undefined) return value;
    throw new Problem('unavailable', `${subject} needs the variable ${name}, which is not in Burnish's environment.`);
  };
  return JSON.parse(JSON.stringify(settings), (_, value: unknown) =>
    typeof value === 'string' ? value.replace(VARIABLE, fill) : value,
  );
}
