/** `endings` are extensions, or the whole names of files that have none. Each grammar is a download of its own. */
export const LANGUAGES = {
  bash: { endings: 'sh bash zsh', load: () => import('highlight.js/lib/languages/bash') },
  c: { endings: 'c h', load: () => import('highlight.js/lib/languages/c') },
  cpp: { endings: 'cc cpp cxx hh hpp', load: () => import('highlight.js/lib/languages/cpp') },
  csharp: { endings: 'cs', load: () => import('highlight.js/lib/languages/csharp') },
  css: { endings: 'css', load: () => import('highlight.js/lib/languages/css') },
  dart: { endings: 'dart', load: () => import('highlight.js/lib/languages/dart') },
  dockerfile: { endings: 'dockerfile containerfile', load: () => import('highlight.js/lib/languages/dockerfile') },
  elixir: { endings: 'ex exs', load: () => import('highlight.js/lib/languages/elixir') },
  go: { endings: 'go', load: () => import('highlight.js/lib/languages/go') },
  graphql: { endings: 'graphql gql', load: () => import('highlight.js/lib/languages/graphql') },
  ini: { endings: 'ini toml cfg', load: () => import('highlight.js/lib/languages/ini') },
  java: { endings: 'java', load: () => import('highlight.js/lib/languages/java') },
  javascript: { endings: 'js jsx mjs cjs', load: () => import('highlight.js/lib/languages/javascript') },
  json: { endings: 'json jsonc jsonl', load: () => import('highlight.js/lib/languages/json') },
  kotlin: { endings: 'kt kts', load: () => import('highlight.js/lib/languages/kotlin') },
  lua: { endings: 'lua', load: () => import('highlight.js/lib/languages/lua') },
  makefile: { endings: 'makefile mk', load: () => import('highlight.js/lib/languages/makefile') },
  markdown: { endings: 'md markdown mdx', load: () => import('highlight.js/lib/languages/markdown') },
  php: { endings: 'php', load: () => import('highlight.js/lib/languages/php') },
  protobuf: { endings: 'proto', load: () => import('highlight.js/lib/languages/protobuf') },
  python: { endings: 'py pyi', load: () => import('highlight.js/lib/languages/python') },
  ruby: { endings: 'rb gemfile rakefile', load: () => import('highlight.js/lib/languages/ruby') },
  rust: { endings: 'rs', load: () => import('highlight.js/lib/languages/rust') },
  scala: { endings: 'scala', load: () => import('highlight.js/lib/languages/scala') },
  scss: { endings: 'scss', load: () => import('highlight.js/lib/languages/scss') },
  sql: { endings: 'sql', load: () => import('highlight.js/lib/languages/sql') },
  swift: { endings: 'swift', load: () => import('highlight.js/lib/languages/swift') },
  typescript: { endings: 'ts tsx mts cts', load: () => import('highlight.js/lib/languages/typescript') },
  xml: { endings: 'xml html htm svg vue svelte', load: () => import('highlight.js/lib/languages/xml') },
  yaml: { endings: 'yaml yml', load: () => import('highlight.js/lib/languages/yaml') },
};

export type Language = keyof typeof LANGUAGES;

const BY_ENDING = new Map(
  Object.entries(LANGUAGES).flatMap(([language, { endings }]) =>
    endings.split(' ').map((ending) => [ending, language as Language]),
  ),
);

export function languageOf(path: string): Language | undefined {
  const ending = path.split(/[/.]/).at(-1) ?? '';
  return BY_ENDING.get(ending.toLowerCase());
}
