// The program that starts a coordinator's gits: see `startGitsInBackground`.
import { answerJobs } from '../../config/background.ts';
import { runningGit } from './git.ts';

answerJobs([runningGit]);
