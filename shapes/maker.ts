import { z } from 'zod';

export const Maker = z
  .string()
  .nullable()
  .describe(
    "Who made it: a token's name, `local:USER`, `github:LOGIN`, `git:AUTHOR` or `burnish:PART`. Null if that was not recorded",
  );

/** A maker that is no token. No token's name has a colon. */
export function makerOf(...[kind, name]: ['local' | 'github' | 'git', string] | ['burnish', Part]): string {
  return `${kind}:${name}`;
}

type Part = 'run' | 'night' | 'learn' | 'batch' | 'eval';
