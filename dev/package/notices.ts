import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const NOTICE_FILE = /^(licen[cs]e|copying|notice)\b/i;

/** The licences of the packages that `files` are from, which ask to be passed on with their code. */
export function noticesFor(files: string[]): string {
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []));
  const notices = new Set([...folders].map(noticeOf).sort());
  return `${["Burnish's bundle holds code from these packages.", ...notices].join(`\n\n${'='.repeat(80)}\n`)}\n`;
}

function noticeOf(folder: string): string {
  const read = (file: string) => readFileSync(path.join(folder, file), 'utf8').trim();
  const { name, version, license, author, repository } = JSON.parse(read('package.json'));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && NOTICE_FILE.test(entry.name))
    .map((entry) => read(entry.name));
  const origin = [author?.name ?? author, repository?.url ?? repository].filter(Boolean).join(', ');
  return `${name} ${version} (${license})\n\n${texts.join('\n\n') || `It comes with no licence file. From: ${origin}`}`;
}
