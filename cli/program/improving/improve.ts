import type { Command } from 'commander';

export function addImproveCommands(_evals: Command): void {}
