// A tiny project, and the changes that the scripted Coder makes to it.
import { finish, together, write } from './model.ts';

export const SLUGIFY = `export function slugify(title) {
  const words = title.toLowerCase().split(/[^a-z0-9]+/).filter((word) => word.length > 0);
  if (words.length === 0) throw new Error('A slug needs a letter');
  return words.slice(0, 8).join('-');
}
`;

export const SLUGIFY_COPY = SLUGIFY.replace('slugify', 'toHandle')
  .replaceAll('title', 'name')
  .replaceAll('words', 'parts');

export const SLUG_TEST = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { slugify } from '../src/slug.js';

test('joins words by hyphens', () => {
  assert.equal(slugify('Hello, World'), 'hello-world');
});
`;

export const CHECKS = { lint: '! grep -rn TODO src', test: 'node test/slug.test.js' };

export const SAMPLE = {
  'package.json': '{ "type": "module" }\n',
  'src/slug.js': SLUGIFY,
  'test/slug.test.js': SLUG_TEST,
};

export const PROFILE =
  "import { slugify } from './slug.js';\n\nexport const profileUrl = (name) => '/people/' + slugify(name);\n";

export const attempts = {
  clean: together(write('src/profile.js', PROFILE), finish('Add profileUrl')),
  duplicate: together(write('src/profile.js', SLUGIFY_COPY), finish('Add toHandle')),
  breaking: together(write('src/slug.js', SLUGIFY.replace("join('-')", "join('_')")), finish('Change the separator')),
  repairing: together(write('src/slug.js', SLUGIFY), write('src/profile.js', PROFILE), finish('Add profileUrl')),
};
