import type { Command } from 'commander';

export function addEvalCommands(_evals: Command): void {}
