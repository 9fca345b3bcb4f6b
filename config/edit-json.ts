// jsonc-parser's own `modify` lays out the lines beside a change anew, and drops the comments beside a removal.
import { isDeepStrictEqual } from 'node:util';
import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';

const COMMENTS = /\/\/[^\r\n]*|\/\*[\s\S]*?\*\//g;

/** Changes the value at `path` from `from` to `to`, touching only the keys that differ. Undefined stands for no key. */
export function editJson(text: string, path: string[], { from, to }: { from: unknown; to: unknown }): string {
  if (isDeepStrictEqual(from, to)) return text;
  if (isObject(from) && isObject(to)) {
    // Each new key goes in front, so the last is written first.
    const keys = Object.keys({ ...from, ...to }).reverse();
    return keys.reduce((edited, key) => editJson(edited, [...path, key], { from: from[key], to: to[key] }), text);
  }
  if (from === undefined) return insert(text, nodeAt(text, path.slice(0, -1)), { [path.at(-1) ?? '']: to });
  const node = nodeAt(text, path);
  return to === undefined ? remove(text, node) : splice(text, node.offset, endOf(node), JSON.stringify(to));
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** As the object's first property, where it parts no comment from its line and needs no comma of the others. */
function insert(text: string, object: Node, property: object): string {
  const [first] = object.children ?? [];
  const start = object.offset + 1;
  const lineEnd = withoutComments(text.slice(start, first?.offset ?? endOf(object))).search(/[\r\n]/);
  if (first && lineEnd < 0)
    return splice(text, first.offset, first.offset, `${JSON.stringify(property).slice(1, -1)}, `);

  const eol = text.match(/\r\n?|\n/)?.[0] ?? '\n';
  const step = text.match(/^[ \t]+(?=")/m)?.[0] ?? '  ';
  const outer = indentAt(text, object.offset);
  const indent = first ? indentAt(text, first.offset) : outer + step;
  const lines = JSON.stringify(property, null, step).split('\n').slice(1, -1);
  const written = lines.map((line) => eol + indent + line.slice(step.length)).join('');
  if (lineEnd < 0) return splice(text, start, start, written + eol + outer);
  return splice(text, start + lineEnd, start + lineEnd, first ? `${written},` : written);
}

function remove(text: string, value: Node): string {
  const property = value.parent ?? value;
  const object = property.parent ?? property;
  const siblings = object.children ?? [];
  const position = siblings.indexOf(property);
  const [previous, next] = [siblings[position - 1], siblings[position + 1]];
  const commaIn = (from: number, to: number) => {
    const found = withoutComments(text.slice(from, to)).indexOf(',');
    return found < 0 ? undefined : from + found;
  };

  const following = commaIn(endOf(property), next?.offset ?? endOf(object));
  const preceding = following === undefined && previous ? commaIn(endOf(previous), property.offset) : undefined;
  const without = (comma: number | undefined) => (comma === undefined ? text : splice(text, comma, comma + 1, ''));
  const head = without(preceding).slice(0, property.offset - (preceding === undefined ? 0 : 1));
  const tail = without(following)
    .slice(endOf(property))
    .replace(/^[ \t]+/, '');

  if (head.slice(object.offset).trim() === '{' && /^\s*\}/.test(tail)) return head.trimEnd() + tail.trimStart();
  return (/^[\r\n]/.test(tail) ? head.replace(/(\r\n?|\n)?[ \t]*$/, '') : head) + tail;
}

function nodeAt(text: string, path: string[]): Node {
  const root = parseTree(text, [], { allowTrailingComma: true });
  const node = root && findNodeAtLocation(root, path);
  if (!node) throw new Error(`The JSON has nothing at ${path.join('.')}.`);
  return node;
}

/** For the text between two values, which holds no string. Every position stays where it was. */
function withoutComments(gap: string): string {
  return gap.replace(COMMENTS, (comment) => ' '.repeat(comment.length));
}

function indentAt(text: string, offset: number): string {
  const line = text
    .slice(0, offset)
    .split(/[\r\n]/)
    .at(-1);
  return line?.match(/^[ \t]*/)?.[0] ?? '';
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function splice(text: string, start: number, end: number, content: string): string {
  return text.slice(0, start) + content + text.slice(end);
}
