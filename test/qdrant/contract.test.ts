import { vectorContract } from '../support/vector-contract.ts';
import { watchedServer } from './watched-server.ts';

vectorContract(async () => {
  const { prefix, machine } = watchedServer();
  const open = await machine();
  return { prefix, open: async (tenant) => open(tenant) };
});
