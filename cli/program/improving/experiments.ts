import type { Command } from 'commander';

export function addExperimentCommands(_program: Command): void {}
