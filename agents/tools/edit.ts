import { z } from 'zod';
import { Problem } from '../../config/problem.ts';
import type { Editor } from '../edits/editor.ts';
import { splitLines, toRaw, withLineEnds } from '../edits/lines.ts';
import { planPatch } from '../edits/plan-patch.ts';
import { replaceOnce } from '../edits/replace.ts';
import { defineTool, type Tool } from '../loop/tool.ts';

export function strReplace(edit: Editor): Tool {
  return defineTool({
    name: 'str_replace',
    description: 'Replace text that occurs exactly once in a file. old must match to the letter, without line numbers.',
    schema: z.object({
      path: z.string(),
      old: z.string().min(1, 'is empty. Use write_file to create a file.'),
      new: z.string(),
    }),
    run: (args, callId) =>
      edit(callId, async (draft) => draft.write(args.path, replaceOnce(await draft.read(args.path), args))),
  });
}

export function editPatch(edit: Editor): Tool {
  return defineTool({
    name: 'edit_patch',
    description: 'Apply a unified diff or a V4A patch (*** Begin Patch) to one or more files: all of them or none.',
    schema: z.object({ diff: z.string() }),
    run: ({ diff }, callId) => edit(callId, (draft) => planPatch(draft, diff)),
  });
}

/** A comment that stands for code left out, such as "// ... other functions as before". */
const PLACEHOLDER = /^[ \t]*(\/\/|#|\{?\/\*|<!--|-- ).*(\.\.\.|…|rest of|unchanged|as before|existing code)/gim;

export function writeFile(edit: Editor): Tool {
  return defineTool({
    name: 'write_file',
    description: 'Create a file, or replace all of one.',
    schema: z.object({ path: z.string(), content: z.string() }),
    run: ({ path, content }, callId) =>
      edit(callId, async (draft) => {
        if (!(await draft.exists(path))) return draft.write(path, toRaw(content));

        const before = await draft.read(path);
        const addsPlaceholder = content.match(PLACEHOLDER)?.some((comment) => !before.includes(toRaw(comment)));
        if (addsPlaceholder && content.length < before.length / 2) {
          throw new Problem(
            'invalid',
            `That would replace most of ${path} by a comment. Use str_replace to change a part of it.`,
          );
        }
        const { bom, usualEnd } = splitLines(before);
        return draft.write(path, bom + withLineEnds(content.replace(/^\uFEFF/, ''), usualEnd));
      }),
  });
}
