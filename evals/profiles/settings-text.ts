import { readFile, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parse } from 'jsonc-parser';
import { messageOf, Problem } from '../../config/problem.ts';
import { SETTINGS_FILE } from '../../config/settings-file.ts';
import { encodingOf, findFile } from '../../config/text-file.ts';
import { editJson } from './edit-json.ts';

type Profiles = Record<string, Record<string, unknown>>;

/** A checkout's burnish.json as it is written, for changing its `profiles` and not a byte besides. */
export async function openSettingsText(checkout: string) {
  const found = await findFile(checkout, SETTINGS_FILE);
  const file = found ? await realpath(found) : path.join(checkout, SETTINGS_FILE);
  const bytes = found ? await readFile(file) : Buffer.alloc(0);
  const encoding = encodingOf(bytes);
  const [, bom = '', body = ''] =
    /^(\uFEFF?)(.*)$/s.exec(new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes)) ?? [];
  const profiles = profilesIn(body);

  function encode(text: string): Buffer {
    const encoded = Buffer.from(bom + text, encoding === 'utf-8' ? 'utf8' : 'utf16le');
    return encoding === 'utf-16be' ? encoded.swap16() : encoded;
  }

  return {
    profiles,
    /** What is lacking, when there are no profiles. */
    missing: found ? ('profiles' as const) : ('file' as const),

    /** Settings take a profile's name in any letter case. */
    keyOf: (name: string): string =>
      Object.keys(profiles ?? {}).findLast((key) => key.trim().toLowerCase() === name) ?? name,

    /** With `removeIfEmpty`, a file that is left with nothing in it goes. */
    async save(to: Profiles | undefined, { removeIfEmpty = false } = {}): Promise<void> {
      const whole = parse(body) === undefined ? `${body.replace(/[^\r\n]$/, '$&\n')}{}\n` : body;
      const edited = editJson(whole, ['profiles'], { from: profiles, to });
      if (!encode(body).equals(bytes) || !isDeepStrictEqual(profilesIn(edited), to)) {
        throw new Problem(
          'invalid',
          `${file} cannot be edited safely. Save it as UTF-8, with no key twice in one object, and try again.`,
        );
      }
      try {
        if (removeIfEmpty && edited.trim() === '{}') return await rm(file);
        await writeFile(`${file}.new`, encode(edited), { mode: found ? (await stat(file)).mode : undefined });
        await rename(`${file}.new`, file);
      } catch (error) {
        throw new Problem('unavailable', `Cannot write ${file}: ${messageOf(error)}. Mend that, and try again.`);
      }
    },
  };
}

function profilesIn(text: string): Profiles | undefined {
  return parse(text)?.profiles;
}
