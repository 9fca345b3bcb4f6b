import { expect, test } from 'vitest';
import { setUp, setUpServer } from './support/burnish.ts';
import { finish, held, KEY, together, write } from './support/model.ts';
import { attempts, PROFILE } from './support/sample.ts';

const GUIDE = `# Contributing

## Reporting issues

Always use the tracker.

## Code style

Never abbreviate a name.
`;
const FEES = ['rush', 'gift', 'pallet', 'island', 'weekend', 'customs'];
const feeOf = (name) => `export const ${name}Fee = ${name.length};\n`;
const feesUpTo = (count) => FEES.slice(0, count).map(feeOf).join('');
const MORE_FEES = `${feesUpTo(FEES.length)}${feeOf('night')}`;

/** Each commit adds a fee, and a line about it to the changelog. */
function addFees(repo) {
  return FEES.map((name, i) => {
    const entries = FEES.slice(0, i + 1).map((fee) => `* New: the ${fee} surcharge.\n`);
    const changes = { 'src/fees.js': feesUpTo(i + 1), 'CHANGES.md': `# Changes\n\n${entries.join('')}` };
    return repo.commit(changes, `feat(fees): charge for ${name} deliveries (#${i + 1})`);
  });
}

test('the first briefing knows the history and the conventions, and `brief` is what the run recalls', async () => {
  const files = { '.github/CONTRIBUTING.md': GUIDE, 'AGENTS.md': 'Be brief.\n', 'src/AGENTS.md': 'Export by name.\n' };
  const script = { coder: [together(write('src/profile.js', PROFILE), finish('feat(people): add profileUrl'))] };
  const { api, model, repo, cli } = await setUpServer({ script, files });
  const commits = addFees(repo);
  const { body: lesson } = await api.post('/v1/lessons', { text: 'Money is in cents.' });
  const request = 'Charge more for pallet deliveries';

  const { body: brief } = await api.post('/v1/brief', { request });
  expect((await cli('brief', request, '--json')).json).toEqual(brief);
  expect(brief).toMatchObject({ lessons: [{ id: lesson.id }], rules: ['AGENTS.md', 'src/AGENTS.md'] });
  expect(brief.files[0].file).toBe('src/fees.js');
  expect(brief.precedents[0]).toMatchObject({ commit: commits[2], files: expect.arrayContaining(['src/fees.js']) });
  expect((await api.get(`/v1/lessons/${lesson.id}`)).uses).toBe(0);
  expect((await cli('brief', request)).stdout).toMatch(/Likely files\n +src\/fees\.js.*Corrections\n +- Money/s);

  const run = await api.run({ prompt: request });
  const briefing = model.requests.coder[0].last;
  for (const part of brief.text.split(/^(?=## )/m)) expect(briefing).toContain(part);
  expect(briefing).toMatch(/An example to follow.*\+export const palletFee/s);
  expect(briefing).toMatch(/add one to CHANGES\.md.*\* New: the customs surcharge/s);
  expect(briefing).toMatch(/Conventional Commits.*\n +feat\(fees\): charge for customs deliveries\n/);
  expect(briefing).toContain('Never abbreviate a name.');
  expect(briefing).not.toContain('the tracker');
  expect(repo.git('log', '-1', '--format=%s', run.commit)).toBe('feat(people): add profileUrl');
});

test('`brief` uses nothing that its ref cannot reach, shows nothing hidden or secret, and refuses bad input', async () => {
  const { repo, cli } = await setUp({
    files: { 'learnings.md': '- A pallet is heavy.\n', '.burnishignore': '.env\n' },
    env: { BURNISH_MODEL: '' },
  });
  const [, , ref] = addFees(repo);
  const later = { 'AGENTS.md': 'LATER\n', 'CONTRIBUTING.md': 'Always write LATER.\n', 'src/later.js': feeOf('pallet') };
  repo.commit(
    { ...later, '.env': 'PALLET=hush\n', 'src/key.js': `const palletKey = '${KEY}';\n` },
    'LATER pallet work',
  );
  repo.save({ 'learnings.md': '- A pallet is heavy.\n- A pallet comes LATER.\n' });

  const { json: then, stdout } = await cli('brief', 'pallet work', '--ref', ref, '--json');
  expect(then).toMatchObject({ commit: ref, notes: [{ text: 'A pallet is heavy.' }] });
  expect(stdout).not.toMatch(/later|island/i);
  const now = await cli('brief', 'pallet work', '--json');
  expect(now.json.text).toMatch(/LATER pallet work.*palletKey.*comes LATER/s);
  expect(now.stdout).not.toMatch(new RegExp(`\\.env|hush|${KEY}`));

  expect(await cli('brief', ' ')).toMatchObject({ code: 2, stderr: expect.stringContaining('is blank') });
  expect(await cli('brief', 'x', '--ref', 'nope')).toMatchObject({ code: 2, stderr: expect.stringContaining('nope') });
});

test("a run's change is the example only once it is merged, and while people stand by it", async () => {
  const script = { coder: [attempts.duplicate, attempts.clean] };
  const { api, repo } = await setUpServer({ script });
  const run = await api.run();
  const exampleAt = async (ref) =>
    (await api.post('/v1/brief', { request: 'Add a second profileUrl', ref })).body.example;
  expect([await exampleAt('main'), await exampleAt(run.branch)]).toEqual([null, null]);

  repo.git('merge', '--quiet', '--ff-only', run.branch);
  expect(await exampleAt('main')).toContain('Add profileUrl');
  const [pair] = (await api.get('/v1/datasets/pairs')).items;
  await api.post(`/v1/datasets/pairs/${pair.id}/exclude`);
  expect(await exampleAt('main')).toBeNull();
  await api.post(`/v1/datasets/pairs/${pair.id}/restore`);
  await api.post(`/v1/requests/${run.id}/verdict`, { accepted: false });
  expect(await exampleAt('main')).toBeNull();
});

test("a person's commit that was reverted is no example", async () => {
  const { repo, cli } = await setUp({ files: { 'src/fees.js': feesUpTo(1) } });
  repo.commit({ 'src/fees.js': feesUpTo(2) }, 'Charge for gifts');
  expect((await cli('brief', 'Charge for cards', '--json')).json.example).toContain('Charge for gifts');
  repo.git('revert', '--no-edit', 'HEAD');
  expect((await cli('brief', 'Charge for cards', '--json')).json.example).toBeNull();
});

test('a squash of a rejected run is no example, though it does not name the run', async () => {
  const { api, repo } = await setUpServer({ script: { coder: [attempts.clean] } });
  const run = await api.run();
  repo.git('merge', '--squash', run.branch);
  repo.git('commit', '--message', 'Add profileUrl');
  const example = async () => (await api.post('/v1/brief', { request: 'Add a second profileUrl' })).body.example;
  expect(await example()).toContain('Add profileUrl');
  await api.post(`/v1/requests/${run.id}/verdict`, { accepted: false });
  expect(await example()).toBeNull();
  await api.post('/v1/jobs/nightly', { only: ['outcomes'] });
  expect(await example()).toBeNull();
});

test('an example holds no line that people have taken out, and a commit whose main file is gone is none', async () => {
  const { repo, cli } = await setUp({ files: { 'src/db.js': "export const phrase = 'open sesame';\n" } });
  repo.commit({ 'src/db.js': 'export const phrase = process.env.PHRASE;\n' }, 'Read the database phrase from outside');
  repo.commit({ 'src/coupon.js': feesUpTo(3), 'src/flags.js': 'export const hasCoupons = true;\n' }, 'Offer coupons');
  repo.commit({ 'src/coupon.js': null }, 'Throw that out');

  const { text } = (await cli('brief', 'Read the database port from outside', '--json')).json;
  expect(text).toContain('+export const phrase = process.env.PHRASE;');
  expect(text).not.toContain('sesame');
  expect((await cli('brief', 'Offer coupons', '--json')).json.example).toBeNull();
});

test('a commit whose new lines break a guard is no example', async () => {
  const { repo, cli } = await setUp();
  repo.commit({ 'src/fees.js': `${feesUpTo(2)}console.log(giftFee);\n` }, 'Charge for gifts');
  const example = async () => (await cli('brief', 'Charge for cards', '--json')).json.example;
  expect(await example()).toContain('Charge for gifts');
  await cli('lessons', 'add', 'Use the logger', '--pattern', 'console.log($$$)', '--language', 'javascript');
  expect(await example()).toBeNull();
});

test('at finish the Coder hears once of what usually changes too, through a crash, and at the cost of no attempt', async () => {
  const killed = held(finish());
  const script = { coder: [together(write('src/fees.js', MORE_FEES), finish()), killed.reply, finish()] };
  const { api, model, repo, serve } = await setUpServer({ script, settings: { limits: { attempts: 1 } } });
  addFees(repo);
  const id = await api.submit();
  await killed.reached;
  await api.kill('SIGKILL');
  const again = await serve();

  expect(await again.settled(id)).toMatchObject({ status: 'succeeded', attempts: [{ accepted: true }] });
  expect(model.requests.coder[2].last).toContain('CHANGES.md changed in 6 of the last 6 commits to src/fees.js');
  model.scripts.coder.push(together(write('src/fees.js', `${MORE_FEES}${feeOf('dawn')}`), finish()));
  expect((await again.reply(id, 'One more')).status).toBe('succeeded');
  expect((await again.events(id)).filter(({ type }) => type === 'companions')).toMatchObject([
    { files: ['CHANGES.md'] },
  ]);
});

test.each([
  ['that has changed them', { 'CHANGES.md': '# Changes\n' }, {}, 6],
  ['near the end of its steps', {}, { steps: 3 }, 6],
  ['in a short history', {}, {}, 3],
])('a Coder %s finishes at once', async (_, more, limits, commits) => {
  const writes = Object.entries({ 'src/fees.js': MORE_FEES, ...more }).map(([file, text]) => write(file, text));
  const { repo, cli } = await setUp({ script: { coder: [together(...writes, finish())] }, settings: { limits } });
  repo.git('reset', '--quiet', '--hard', addFees(repo)[commits - 1]);
  expect((await cli('run', 'Add a night fee', '--json')).json.status).toBe('succeeded');
});
