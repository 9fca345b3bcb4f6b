import { shellWord } from '../../../shell/word.ts';
import type { Checkout } from '../checkout.ts';
import { iniSection } from './ini.ts';
import type { Pyproject } from './pyproject.ts';

export interface Linter {
  check: 'lint' | 'typecheck';
  module: string;
  options: string[];
}

/** The linters and type checkers that the project has settings for, the preferred first. */
export async function configuredLinters(checkout: Checkout, { tool }: Pyproject): Promise<Linter[]> {
  const linters: Linter[] = [];
  if (tool?.ruff || checkout.has('ruff.toml') || checkout.has('.ruff.toml')) {
    // With `fix = true` in its settings, ruff would rewrite the change and report nothing.
    linters.push({ check: 'lint', module: 'ruff', options: ['check', '--no-fix'] });
  }
  const flake8 = await firstSection(checkout, ['setup.cfg', 'tox.ini', '.flake8'], 'flake8');
  if (flake8) linters.push({ check: 'lint', module: 'flake8', options: [excludeVenv(flake8)] });

  const mypyIni = await firstSection(checkout, ['mypy.ini', '.mypy.ini', 'setup.cfg'], 'mypy');
  const mypy = mypyIni ? Object.fromEntries(mypyIni) : tool?.mypy;
  if (mypy) {
    const namesTargets = ['files', 'packages', 'modules'].some((key) => key in mypy);
    linters.push({ check: 'typecheck', module: 'mypy', options: namesTargets ? [] : ['.'] });
  }
  return linters;
}

async function firstSection(checkout: Checkout, files: string[], name: string) {
  const sources = await Promise.all(files.map((file) => checkout.text(file)));
  return sources.map((source) => iniSection(source, name)).find(Boolean);
}

/** flake8 walks into .venv, and the option replaces the project's own list, so that list is repeated. */
function excludeVenv(settings: Map<string, string>): string {
  const own = settings.get('extend-exclude') ?? settings.get('extend_exclude') ?? '';
  const patterns = new Set([...own.split(/[,\s]+/).filter(Boolean), '.venv']);
  return shellWord(`--extend-exclude=${[...patterns].join(',')}`);
}
