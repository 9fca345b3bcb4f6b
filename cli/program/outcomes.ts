import type { Command } from 'commander';

export function addOutcomeCommands(_program: Command): void {}
