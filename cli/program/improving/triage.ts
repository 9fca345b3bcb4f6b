import type { Command } from 'commander';

export function addTriageCommands(_program: Command): void {}
