// Several machines on one, made of Linux's namespaces. All of them are inside namespaces that the benchmark makes for
// itself, so the real network is never touched, and nothing outlives the benchmark, however that ends.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readlinkSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import path from 'node:path';
import { giveUp } from '../options.ts';

/** Set for the benchmark's second start, which is inside its namespaces. */
const INSIDE = 'BURNISH_CHAOS_IS_INSIDE';
const NOBODY = '02:00:00:00:00:ff';

/** One end of the network. */
export interface Peer {
  address: string;
  /** Put before a command, runs it there. */
  within: string[];
}

export interface Machine extends Peer {
  name: string;
}

/** Where the model and the users are. */
export const OUTSIDE: Peer = { address: '10.0.0.1', within: [] };

export function runOn({ within }: Peer, command: string[], input?: string): string {
  const [file = '', ...args] = [...within, ...command];
  return execFileSync(file, args, { input, encoding: 'utf8', stdio: 'pipe' });
}

const ip = (peer: Peer, ...lines: string[]) => runOn(peer, ['ip', '-batch', '-'], lines.join('\n'));

/** Starts the benchmark again in namespaces of its own, and exits as that does. There, gives its address. */
export function enterOwnNetwork(): string {
  if (process.env[INSIDE] && Object.keys(networkInterfaces()).length === 0) {
    // A bridge would otherwise change its hardware address as machines join.
    ip(OUTSIDE, 'link add name hub address 02:00:00:00:00:01 type bridge', `addr add ${OUTSIDE.address}/24 dev hub`);
    ip(OUTSIDE, 'link set dev lo up', 'link set dev hub up');
    return OUTSIDE.address;
  }
  const asRoot = process.getuid?.() === 0 ? [] : ['--map-root-user'];
  const unshare = ['--pdeathsig', 'KILL', 'unshare', ...asRoot, '--net', '--pid', '--mount-proc', '--kill-child'];
  const tryOut =
    'ip link add name hub type bridge && ip link add name one type veth peer name two && nsenter --version';
  const { status, stderr, error } = spawnSync('setpriv', [...unshare, 'sh', '-c', tryOut], { encoding: 'utf8' });
  if (status !== 0) {
    giveUp(
      `The workers' namespaces cannot be made here (${error?.message ?? stderr.trim()}). --workers needs Linux with ` +
        'util-linux and iproute2, and either root or the right to make user namespaces.',
    );
  }
  // The shell stays as the first process, which inherits the orphans and has to reap them.
  const again = ['sh', '-c', '"$@"; exit', 'sh', process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const env = { ...process.env, [INSIDE]: '1' };
  return process.exit(spawnSync('setpriv', [...unshare, ...again], { env, stdio: 'inherit' }).status ?? 1);
}

/** Covers the folder of all the machines' disks, and puts only this one's back. Then it keeps the namespaces open. */
const BOOT = `cd "$2" && mount --types tmpfs tmpfs "$1" && mkdir "$2" && mount --no-canonicalize --bind . "$2" &&
  mount --options remount,ro,bind "$1" && cd / && echo && exec sleep infinity`;

let booted = 0;

/** Of `folder`, it sees only the folder of its own name. */
export async function bootMachine(folder: string, name: string): Promise<Machine> {
  const number = ++booted + 1;
  const disk = path.join(folder, name);
  mkdirSync(disk, { recursive: true });
  const holder = spawn('unshare', ['--net', '--mount', 'sh', '-c', BOOT, 'sh', folder, disk], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  holder.on('exit', () => giveUp(`The namespaces of the ${name} cannot be made here.`));
  await once(holder.stdout, 'data');

  const machine = {
    name,
    address: `10.0.0.${number}`,
    within: ['nsenter', `--target=${holder.pid}`, '--net', '--mount'],
  };
  ip(OUTSIDE, `link add name port${number} up master hub type veth peer name eth0 netns ${holder.pid}`);
  ip(machine, `addr add ${machine.address}/24 dev eth0`, 'link set dev eth0 up', 'link set dev lo up');
  return machine;
}

/** Ends the benchmark unless each machine has a network of its own, and sees no disk but its own. */
export function proveApart(folder: string, machines: Machine[]): void {
  const networks = machines.map((machine) => runOn(machine, ['readlink', '/proc/self/ns/net']).trim());
  if (new Set([readlinkSync('/proc/self/ns/net'), ...networks]).size <= machines.length) {
    giveUp('Two machines share a network namespace.');
  }
  for (const machine of machines) {
    const seen = runOn(machine, ['ls', '-A', folder]).trim();
    if (seen !== machine.name) giveUp(`The ${machine.name} sees more than its own disk:\n${seen}`);
  }
  console.error(`Each of the ${machines.length} machines has its own network namespace, and sees only its own disk.`);
}

/**
 * Loses every packet between a machine and these peers, and tells neither side: each is given a hardware address for
 * the other that nobody has. That needs no firewall in the kernel. Gives the function that mends it.
 */
export function cut(machine: Machine, peers: Peer[]): () => void {
  const sides = peers.flatMap((peer): [Peer, Peer][] => [
    [machine, peer],
    [peer, machine],
  ]);
  const entry = (from: Peer, to: Peer) => `${to.address} dev ${from === OUTSIDE ? 'hub' : 'eth0'}`;
  for (const [from, to] of sides) ip(from, `neigh replace ${entry(from, to)} lladdr ${NOBODY} nud permanent`);
  return () => {
    for (const [from, to] of sides) ip(from, `neigh del ${entry(from, to)}`);
  };
}
