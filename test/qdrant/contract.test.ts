import { vectorContract } from '../support/vector-contract.ts';
import { watchedServer } from './watched-server.ts';

vectorContract(async () => watchedServer());
