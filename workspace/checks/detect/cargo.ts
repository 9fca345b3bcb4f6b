import { z } from 'zod';
import type { CheckCommands } from '../../../config/settings.ts';
import type { Checkout } from './checkout.ts';

const Lints = z.object({ clippy: z.unknown().optional() }).optional();
const CargoToml = z.object({
  lints: Lints,
  workspace: z.object({ lints: Lints, 'default-members': z.unknown().optional() }).optional(),
});
type CargoToml = z.infer<typeof CargoToml>;

export async function detectCargo(checkout: Checkout): Promise<CheckCommands> {
  const manifest = await checkout.manifest('Cargo.toml', CargoToml);
  if (!manifest) return {};
  // Where the root is a package too, Cargo leaves the other members out unless it is told.
  const scope = manifest.workspace && !manifest.workspace['default-members'] ? ' --workspace' : '';
  return {
    setup: checkout.hasBeside('Cargo.toml', 'Cargo.lock') ? 'cargo fetch --locked' : 'cargo fetch',
    lint: usesClippy(checkout, manifest) ? `cargo clippy${scope} --all-targets -- -D warnings` : undefined,
    test: `cargo test${scope}`,
    build: `cargo build${scope}`,
  };
}

/** Clippy is an optional part of the toolchain, so only a project that configures it is held to it. */
function usesClippy(checkout: Checkout, { lints, workspace }: CargoToml): boolean {
  const configured = lints?.clippy ?? workspace?.lints?.clippy;
  return configured !== undefined || checkout.has('clippy.toml') || checkout.has('.clippy.toml');
}
