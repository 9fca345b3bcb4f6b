import { readFileSync } from 'node:fs';

/** An orphan that has ended stays listed until the system collects it, which in a container may be never. */
export function isRunning(pid) {
  try {
    process.kill(pid, 0);
  } catch {
    return false;
  }
  try {
    return !readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z ');
  } catch {
    return true;
  }
}
