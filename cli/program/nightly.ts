import type { Command } from 'commander';

export function addNightlyCommand(_program: Command): void {}
