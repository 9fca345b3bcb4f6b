import type { Command } from 'commander';

export function addCollectCommand(_program: Command): void {}
