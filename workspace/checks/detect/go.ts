import type { CheckCommands } from '../../../config/settings.ts';
import type { Checkout } from './checkout.ts';

export async function detectGo(checkout: Checkout): Promise<CheckCommands> {
  const goMod = await checkout.text('go.mod');
  if (goMod === undefined) return {};
  const needsDownload = /^require\b/m.test(goMod) && !checkout.hasBeside('go.mod', 'vendor/modules.txt');
  return {
    setup: needsDownload ? 'go mod download' : undefined,
    lint: 'go vet ./...',
    test: 'go test ./...',
    // A module with a single main package would otherwise leave its binary in the worktree.
    build: 'go build -o /dev/null ./...',
  };
}
