import { isConfiguration } from './checks/frozen/configuration.ts';
import { isManifest } from './runtime/manifests.ts';

const PROSE =
  /\.(md|mdx|rst|adoc)$|^(docs?|\.[^/]+)\/|(^|\/)(\.[^/]+|(change|readme|licen[cs]e|authors|notice)[a-z]*(\.txt)?)$/i;

/** Tests are code too. Documents, manifests, lockfiles and the tools' configuration are not. */
export function isCode(file: string): boolean {
  return !PROSE.test(file) && !isManifest(file) && !isConfiguration(file, false);
}
