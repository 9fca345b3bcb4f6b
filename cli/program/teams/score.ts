import type { Command } from 'commander';

export function addScoreCommand(_program: Command): void {}
