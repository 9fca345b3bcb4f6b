import { setFlagsFromString } from 'node:v8';

/**
 * For a process that lives beside the user's other work. On a machine with much memory, V8 lets garbage grow to several
 * times the live heap before it collects, and each request to a model leaves copies of a whole conversation behind.
 */
export function keepHeapLean(): void {
  setFlagsFromString('--heap-growing-percent=20');
}
