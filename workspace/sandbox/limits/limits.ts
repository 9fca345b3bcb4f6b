// A user with no cgroup of their own cannot have the kernel cap a group of processes' memory, and a cap on address space
// breaks V8, Go, the JVM and sanitizers, which reserve terabytes. So what a command really uses is read as it runs.
import { availableParallelism, totalmem } from 'node:os';
import type { SandboxLimits } from '../../../config/sections/sandbox.ts';
import type { Gauge } from '../../shell/watch.ts';
import { bytesIn, memoryOver, processesIn } from './usage.ts';

export const MB = 1024 * 1024;

/** The kernel refuses only at this multiple of a limit, so that a command is found over it, and can be told why it ends. */
const BACKSTOP = 2;

export type MemoryLimits = Required<Omit<SandboxLimits, 'diskMb'>>;

export function withDefaults(given: SandboxLimits): MemoryLimits {
  const machineMb = Math.min(totalmem(), process.constrainedMemory() || Infinity) / MB;
  return {
    memoryMb: given.memoryMb ?? Math.floor(Math.min(Math.max(8192, machineMb / 2), machineMb * 0.75)),
    processes: given.processes ?? Math.max(4096, 256 * availableParallelism()),
    scratchMb: given.scratchMb ?? Math.floor(Math.min(4096, machineMb / 4)),
  };
}

export function describeExcess(key: keyof SandboxLimits, limit: number): string {
  const what = {
    memoryMb: 'MB of memory',
    processes: 'processes and threads',
    scratchMb: 'MB of scratch space (the home folder, /dev/shm, /var/tmp)',
    diskMb: 'MB of disk space (the worktree and /tmp)',
  };
  const tidied = key === 'diskMb' ? ' The bulk of what it wrote is deleted.' : '';
  return `The command was ended: it went over the sandbox's limit of ${limit} ${what[key]}.${tidied} If it rightly needs more, raise sandboxLimits.${key} in burnish.json.`;
}

/** The size of each folder that is kept in memory. */
export function scratchBackstop({ scratchMb }: MemoryLimits): number {
  return scratchMb * MB * BACKSTOP;
}

/**
 * Shell for the start of a command. Set inside its user namespace, the cap counts its processes alone; dash calls it -p.
 * If the machine runs out of memory all the same, the kernel ends the command before anything else.
 */
export function preludeFor({ processes }: MemoryLimits): string {
  const most = processes * BACKSTOP;
  return `{ ulimit -u ${most} || ulimit -p ${most}; echo 1000 >/proc/self/oom_score_adj; } 2>/dev/null`;
}

/** `scratch` is the sandbox's folders that are kept in memory. */
export function memoryGauge(limits: MemoryLimits, scratch: string[]): Gauge {
  const excess = (key: keyof MemoryLimits) => describeExcess(key, limits[key]);
  return async (root) => {
    if (bytesIn(root, scratch) > limits.scratchMb * MB) return excess('scratchMb');
    const processes = await processesIn(root, limits.processes);
    if (!processes) return excess('processes');
    return (await memoryOver(processes, limits.memoryMb * MB)) ? excess('memoryMb') : undefined;
  };
}
