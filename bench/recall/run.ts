// How often a correction reaches both the Coder and the Reviewer, in real runs of a later request in other words.
// Usage: npm run bench:recall -- [--tuning] [--misses] [--window TOKENS] [--settings '{"embedders": …}']
import path from 'node:path';
import { parseArgs } from 'node:util';
import { listen } from '../../api/listen.ts';
import { percent } from '../../config/words.ts';
import { drawFrom } from '../../rewards/maths/draw.ts';
import type { LessonSource } from '../../shapes/learning/lesson.ts';
import type { Run } from '../../shapes/run.ts';
import { openDatabase } from '../../store/database.ts';
import * as schema from '../../store/schema.ts';
import { inserter } from '../inserter.ts';
import { commitAll, save } from '../repository.ts';
import { serve } from '../server.ts';
import { printTable, scratchFolder } from '../support.ts';
import { type Pair, readOthers, readPairs, readProject } from './pairs.ts';

interface ChatRequest {
  tools: { function: { name: string } }[];
  messages: { role: string; content: string | null }[];
}

/** All that each was told before it wrote the change, or judged it. */
type Heard = Record<'briefing' | 'coder' | 'reviewer', string>;

/** Rules that fill their share of the briefing. With none, nearly all the corrections would fit. */
const RULES = 'Lorem ipsum dolor sit amet.\n'.repeat(500);

const { values } = parseArgs({
  options: {
    tuning: { type: 'boolean' },
    misses: { type: 'boolean' },
    window: { type: 'string', default: '128000' },
    settings: { type: 'string', default: '{}' },
  },
});
const project = readProject();
const pairs = readPairs(values.tuning ? 'tuning.txt' : 'pairs.txt');
const others = [...readOthers(), ...(values.tuning ? [] : readPairs('tuning.txt'))];

const rows = [];
for (const source of ['run', 'correction'] as const) {
  const heard = await runAll(source);
  const reach = (...readers: (keyof Heard)[]) =>
    pairs.filter(({ text }, i) => readers.every((reader) => heard[i]?.[reader].includes(text)));
  const share = ({ length }: unknown[]) => `${length} (${percent(length / pairs.length, 0)})`;
  const both = reach('coder', 'reviewer');
  // A ranker that knew nothing would reach a correction this often.
  const stored = source === 'run' ? pairs : [...pairs, ...others];
  const fitting = (reader: keyof Heard) => {
    const given = heard.flatMap((one) => stored.filter(({ text }) => one[reader].includes(text)));
    return percent(given.length / stored.length / pairs.length, 0);
  };
  rows.push([
    source === 'run' ? 'taught by runs' : 'corrections too',
    ...[reach('briefing'), reach('coder'), reach('reviewer'), both].map(share),
    `${fitting('briefing')}, ${fitting('reviewer')}`,
  ]);
  if (values.misses) for (const { text } of pairs.filter((pair) => !both.includes(pair))) console.error(text);
}
console.log(`${pairs.length} corrections, all stored together with ${others.length} other lessons\n`);
printTable(
  ['The others are', 'In the briefing', 'Coder', 'Reviewer', 'Both', 'Corrections that fit: briefing, Reviewer'],
  rows,
);

async function runAll(source: LessonSource): Promise<Heard[]> {
  const folder = scratchFolder();
  const [home, root] = [path.join(folder, 'home'), path.join(folder, 'shop')];
  const models = { coder: { name: 'openai:scripted', contextTokens: Number(values.window) } };
  const settings = {
    models,
    checks: {},
    limits: { attempts: 1 },
    lessons: { budget: 1000 },
    ...JSON.parse(values.settings),
  };
  save(root, { ...project, 'AGENTS.md': RULES, 'burnish.json': JSON.stringify(settings) });
  await storeLessons({ home, root, commit: commitAll(root) }, source);

  const turns: { pair: Pair; heard: Heard }[] = [];
  const model = await listen(async (request) => answer((await request.json()) as ChatRequest, turns.at(-1)), {
    hostname: '127.0.0.1',
    port: 0,
  });
  const env = { OPENAI_API_KEY: 'scripted-key', OPENAI_BASE_URL: `${model.url}/v1` };
  const server = await serve({ home, roots: [root], env });
  for (const pair of pairs) {
    const heard = { briefing: '', coder: '', reviewer: '' };
    turns.push({ pair, heard });
    const { id } = (await (await server.send('/v1/requests', { prompt: pair.request })).json()) as Run;
    // The stream of events ends when the run does.
    const events = await (await server.send(`/v1/requests/${id}/events`)).text();
    if (!heard.reviewer) throw new Error(`"${pair.request}" did not get to the Reviewer: ${events.slice(-600)}`);
  }
  await server.stop();
  await model.close();
  return turns.map(({ heard }) => heard);
}

/** Each has only its text and the file that it cites, and their ages are shuffled. */
async function storeLessons({ home, root, commit }: Record<'home' | 'root' | 'commit', string>, source: LessonSource) {
  const insert = inserter(await openDatabase(home));
  const repositoryId = insert(schema.repositories, { path: root });
  const lessons = [
    ...pairs.map((told) => ({ ...told, source: 'correction' as const })),
    ...others.map((told) => ({ ...told, source })),
  ];
  for (const [i, lesson] of lessons.sort((a, b) => drawFrom(a.text) - drawFrom(b.text)).entries()) {
    const code = [{ commit, file: lesson.cited, startLine: 1, endLine: 1 }];
    const citations = [{ signal: 'message' as const, at: new Date().toISOString(), code }];
    insert(schema.lessons, { id: `lesson${i}`, repositoryId, text: lesson.text, source: lesson.source, citations });
  }
}

/** The Coder reads the file, if it exists, and then adds the pair's lines to it. */
function answer({ tools, messages }: ChatRequest, turn: { pair: Pair; heard: Heard } | undefined): Response {
  if (!turn) return new Response('No run is under way.', { status: 400 });
  const { pair, heard } = turn;
  const offers = (name: string) => tools.some((tool) => tool.function.name === name);
  const text = messages.map(({ content }) => content).join('\n');
  if (offers('record_lessons')) return calling({ record_lessons: { lessons: [] } });
  if (offers('submit_review')) {
    heard.reviewer = text;
    return calling({ submit_review: { approved: true, comments: [] } });
  }

  const [before, isFirst] = [project[pair.file], heard.briefing === ''];
  heard.briefing ||= text;
  heard.coder = text;
  if (isFirst && before) return calling({ read_range: { path: pair.file } });
  return calling({
    write_file: { path: pair.file, content: (before ?? '') + pair.lines },
    finish: { summary: 'Change' },
  });
}

function calling(calls: Record<string, object>): Response {
  const tool_calls = Object.entries(calls).map(([name, args]) => ({
    id: `call_${name}`,
    type: 'function',
    function: { name, arguments: JSON.stringify(args) },
  }));
  return Response.json({
    choices: [{ index: 0, finish_reason: 'tool_calls', message: { role: 'assistant', content: '', tool_calls } }],
  });
}
