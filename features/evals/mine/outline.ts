import type { Node } from 'web-tree-sitter';
import { oneLine } from '../../../workspace/shell/clip.ts';
import { languageOf, withSyntaxTree } from '../../../workspace/syntax.ts';

const DECLARATION = /_(definition|declaration|declarator|signature|item|spec)$|^(export_specifier|enum_variant)$/;
const CALLABLE = /function|method|lambda|func_literal|constructor/;
const STRING = /^(string_fragment|string_content|(interpreted|raw)_string_literal_content|regex_pattern)$/;

export interface Declared {
  name: string;
  /** The classes and the like around it, then its name. */
  fullName: string;
  /** As written, with their brackets. Empty for what cannot be called. */
  parameters: string;
}

export interface Outline {
  /** Those that can be reached from outside: not what a function declares for itself. */
  declared: Declared[];
  identifiers: Set<string>;
  strings: Set<string>;
}

/** The names in a file. Empty for a language that has no grammar here. */
export async function outlineOf(file: string, source: string | undefined): Promise<Outline> {
  const outline: Outline = { declared: [], identifiers: new Set(), strings: new Set() };
  const language = languageOf(file);
  if (!language || source === undefined) return outline;

  await withSyntaxTree(language, source, (root) => {
    const pending = [{ node: root, owners: [] as string[], isLocal: false }];
    for (const { node, owners, isLocal } of pending) {
      if (/identifier(_pattern)?$/.test(node.type) && node.childCount === 0) outline.identifiers.add(node.text);
      if (STRING.test(node.type)) outline.strings.add(node.text);
      const name = isLocal ? undefined : declaredBy(node);
      const path = name ? [...owners, name] : owners;
      if (name) outline.declared.push({ name, fullName: path.join('.'), parameters: parametersOf(node) });
      const within = { owners: path, isLocal: isLocal || CALLABLE.test(node.type) };
      for (const child of node.namedChildren) if (child) pending.push({ node: child, ...within });
    }
  });
  return outline;
}

function declaredBy(node: Node): string | undefined {
  const field = node.type === 'assignment' ? 'left' : 'name';
  if (field === 'name' && !DECLARATION.test(node.type)) return undefined;
  const name = node.childForFieldName('alias') ?? node.childForFieldName(field);
  return name?.type.endsWith('identifier') ? name.text : undefined;
}

function parametersOf(node: Node): string {
  const list = node.childForFieldName('parameters') ?? node.childForFieldName('value')?.childForFieldName('parameters');
  const each = list?.namedChildren.flatMap((child) => (child && child.type !== 'comment' ? child.text : []));
  return each ? `(${oneLine(each.join(', '), 300)})` : '';
}
