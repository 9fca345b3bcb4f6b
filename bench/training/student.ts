// The model in training, behind llama.cpp's server on loopback.
import { execFileSync, spawn } from 'node:child_process';
import { existsSync, renameSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { packageFile } from '../../config/package-file.ts';
import { installPython, REQUIREMENTS } from '../../scripts/train/python.ts';

export const CONTEXT_TOKENS = 8192;

/** BURNISH_PYTHON, or else one with the trainer's packages and the converter's. */
export async function pythonIn(folder: string): Promise<string> {
  const requirements = [REQUIREMENTS, packageFile('bench', 'training', 'requirements.txt')];
  const options = { env: process.env, signal: new AbortController().signal, log: console.error };
  return process.env.BURNISH_PYTHON ?? installPython(path.join(folder, 'python'), requirements, options);
}

interface Student {
  model: string;
  adapter?: string;
  template: string;
  python: string;
  /** Where the converted weights are kept. */
  file: string;
}

/** Gives its base URL. It serves until this process ends. */
export async function serveStudent({ model, adapter, template, python, file }: Student): Promise<string> {
  if (!existsSync(file)) {
    const converter = packageFile('bench', 'training', 'to_gguf.py');
    execFileSync(python, [converter, model, `${file}.partial`, ...(adapter ? [adapter] : [])], { stdio: 'inherit' });
    renameSync(`${file}.partial`, file);
  }
  const chat = ['--jinja', '--chat-template-file', template, '--ctx-size', String(CONTEXT_TOKENS)];
  // Threads spin while they wait for each other, which on a busy machine costs more than they gain.
  const pace = ['--parallel', '1', '--flash-attn', 'on', '--threads', '1'];
  // Replies mostly repeat what is before them, so guessing ahead from that is faster, and picks the same tokens.
  const args = ['--host', '127.0.0.1', '--port', '0', ...chat, ...pace, '--spec-type', 'ngram-simple'];
  const server = spawn('llama-server', ['--model', file, ...args], { stdio: ['ignore', 'ignore', 'pipe'] });
  process.on('exit', () => server.kill());
  return new Promise((resolve, reject) => {
    const log: string[] = [];
    createInterface({ input: server.stderr }).on('line', (line) => {
      log.push(line);
      const [, url] = line.match(/server is listening on (\S+)/) ?? [];
      if (url) resolve(`${url}/v1`);
    });
    server.on('error', (cause) => reject(new Error("This needs llama.cpp's llama-server on the PATH.", { cause })));
    server.on('exit', () => reject(new Error(`llama-server ended:\n${log.slice(-10).join('\n')}`)));
  });
}
