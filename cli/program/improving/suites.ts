import type { Command } from 'commander';

export function addSuiteCommands(_evals: Command): void {}
