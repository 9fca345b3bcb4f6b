import path from 'node:path';
import semver from 'semver';
import { filesAt } from '../../../../workspace/checks/change.ts';
import { partsOf } from '../../../../workspace/checks/parts.ts';
import { stepsOf } from '../../../../workspace/checks/steps.ts';
import { mentions } from '../../../../workspace/toolchains/fault.ts';
import { defaultOf } from '../../../../workspace/toolchains/installed.ts';
import type { Language, Tool } from '../../../../workspace/toolchains/pins.ts';
import { toolchainOf } from '../../../../workspace/toolchains/project.ts';
import { type Job, type Parcel, WORKDIR } from '../format.ts';
import { SET_UP_FILES, VERIFIER_FOLDER } from '../verifier/terms.ts';

interface Image {
  programs: string;
  manifest: RegExp;
  /** The official image for a release, or for the newest. */
  name(version: semver.SemVer | null): string;
  /** What another image needs of this one, to have the language too. */
  folders: string[];
  variables?: string;
}

const byMinor = (name: string) => (version: semver.SemVer | null) =>
  `${name}:${version ? `${version.major}.${version.minor}` : 'latest'}`;

/** The first that a project uses is its base image. Python leads, as it depends most on the system's libraries. */
const IMAGES: Record<Language, Image> = {
  python: {
    programs: 'python[\\d.]*|pytest|pip3?|uv|poetry|tox|nox',
    manifest: /^(pyproject\.toml|setup\.py)$/,
    name: byMinor('python'),
    folders: [],
  },
  node: {
    programs: 'node|np[mx]|pnpm|yarn|bun|vitest|jest|mocha|tsx',
    manifest: /^package\.json$/,
    name: (version) => `node:${version?.major ?? 'lts'}`,
    folders: ['/usr/local'],
  },
  go: {
    programs: 'go',
    manifest: /^go\.(mod|work)$/,
    name: byMinor('golang'),
    folders: ['/usr/local/go'],
    variables: 'GOTOOLCHAIN=auto PATH=/usr/local/go/bin:$PATH',
  },
  rust: {
    programs: 'cargo',
    manifest: /^Cargo\.toml$/,
    name: byMinor('rust'),
    folders: ['/usr/local/cargo', '/usr/local/rustup'],
    variables: 'CARGO_HOME=/usr/local/cargo RUSTUP_HOME=/usr/local/rustup PATH=/usr/local/cargo/bin:$PATH',
  },
  java: {
    programs: 'java|mvnw?|gradlew?',
    manifest: /^(pom\.xml|build\.gradle(\.kts)?)$/,
    name: (version) => `maven:3-eclipse-temurin-${version?.major ?? 21}`,
    folders: ['/opt/java/openjdk', '/usr/share/maven'],
    variables: 'JAVA_HOME=/opt/java/openjdk PATH=/opt/java/openjdk/bin:/usr/share/maven/bin:$PATH',
  },
};

const PYTHON_TOOLS = ['uv', 'poetry', 'tox', 'nox'];

/** An image with the base as its only commit, set up with the releases under which the task's tests run here. */
export async function dockerfileOf({ source, recipe, warn }: Job, { task, paths }: Parcel): Promise<string> {
  const { setup, test, variables } = recipe;
  const { base } = task;
  const given = [setup ?? '', test].join('\n');
  const commands = [given, ...(await stepsOf(given, filesAt(source.repository.git, base, paths)))].join('\n');
  const place = { home: source.cache.home, isSandboxed: false };
  const { env, choices } = await toolchainOf({ ...source, ...place, base, commands: { setup, test } });

  const images = Object.entries(IMAGES)
    .filter(([, { programs, manifest }]) => mentions(commands, programs) || paths.some((file) => manifest.test(file)))
    .map(([tool, image]) => ({ ...image, tag: image.name(semver.parse(defaultOf(tool as Language, env)?.version)) }));
  const [first, ...others] = images;
  if (!first)
    warn('The test command uses no language that Burnish has an image for. Add its tools to the Dockerfiles.');

  function releaseOf(tool: Tool): string {
    const { pins = [], installation, fetchesItself } = choices.find((choice) => choice.tool === tool) ?? {};
    const version = (!fetchesItself && installation?.version) || semver.minVersion(pins[0]?.range ?? '0')?.version;
    return version && version !== '0.0.0' ? `${tool}@${version}` : tool;
  }

  const uses = (program: string) => mentions(commands, program);
  const environments = partsOf(test).filter(({ command }) => /\.venv\b/.test(`${setup} ${command}`));
  const venvs = environments.map(({ folder }) => path.posix.join(WORKDIR, folder, '.venv/bin'));
  const fromPip = [...PYTHON_TOOLS.filter(uses), ...(uses('pytest') && venvs.length === 0 ? ['pytest'] : [])];
  const fromNpm = (['pnpm', 'bun'] as const).filter(uses).map(releaseOf);

  const lines = [
    `FROM ${first?.tag ?? 'buildpack-deps:stable'}`,
    ...others.flatMap(({ tag, folders }) => folders.map((folder) => `COPY --from=${tag} ${folder} ${folder}`)),
    ...images.map((image) => image.variables && `ENV ${image.variables}`),
    "# The verifier has its own Node, whatever the project's is.",
    `COPY --from=node:22-slim /usr/local/bin/node ${VERIFIER_FOLDER}/node`,
    fromPip.length > 0 && `RUN python3 -m pip install --no-cache-dir ${fromPip.join(' ')}`,
    fromNpm.length > 0 && `RUN npm install --global ${fromNpm.join(' ')}`,
    uses('yarn') && 'RUN npm install --global --force corepack && corepack enable yarn',
    ...Object.entries({ CI: 'true', ...variables }).map(([name, value]) => `ENV ${name}=${quoted(value)}`),
    '',
    `WORKDIR ${WORKDIR}`,
    'COPY base /tmp/base',
    'RUN git init --quiet && gzip -dc /tmp/base/*.gz | git fast-import --quiet && git checkout --quiet --force main',
    setup && `RUN ${JSON.stringify(['/bin/sh', '-c', setup])}`,
    '# What the set-up has made is no part of an answer.',
    `RUN git -c core.quotePath=false ls-files --others --directory | sed 's|^|/|' | tee ${SET_UP_FILES} > .git/info/exclude`,
    venvs.length > 0 && `ENV PATH="${[...new Set(venvs), '$PATH'].join(':')}"`,
  ];
  return `${lines.filter((line) => typeof line === 'string').join('\n')}\n`;
}

function quoted(value: string): string {
  return JSON.stringify(value).replaceAll('$', '\\$');
}
