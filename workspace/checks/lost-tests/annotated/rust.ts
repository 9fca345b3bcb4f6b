import type { Node } from 'web-tree-sitter';
import { isConstant } from '../live-code.ts';
import type { Annotated } from './tests.ts';

export const rust: Annotated = {
  functionType: 'function_item',
  marks: {
    test: /^#\[(\w+::)*(test|rstest|test_case)\b/m,
    skip: /^#\[(ignore\b|cfg\((any\(\)|false)\))/m,
    table: /^#\[(\w+::)*(rstest|test_case)\b/m,
    condition: /^#\[cfg(_attr)?\((?!test\))/m,
    expectsFailure: /^#\[should_panic/m,
  },

  marksOf(node) {
    const marks: string[] = [];
    let above = node.previousNamedSibling;
    for (; above && /^attribute_item$|comment$/.test(above.type); above = above.previousNamedSibling) {
      if (above.type === 'attribute_item') marks.push(above.text);
    }
    return marks.join('\n');
  },

  dialect: {
    calledName(node) {
      // A macro's arguments are only tokens, in which a call is a name before brackets.
      if (node.type === 'identifier' && node.parent?.type === 'token_tree') {
        return node.nextSibling?.text.startsWith('(') ? node.text : undefined;
      }
      return calleeOf(node);
    },

    assertionKind(node) {
      if (node.type === 'try_expression' || /^(unwrap|expect)(_err)?$/.test(calleeOf(node) ?? '')) return 'real';
      const macro = node.type === 'macro_invocation' ? (node.childForFieldName('macro')?.text ?? '') : '';
      if (/^(panic|unreachable)$/.test(macro)) return 'failure';
      if (!/assert/.test(macro)) return undefined;
      return isConstant(node.lastNamedChild ?? node) ? 'constant' : 'real';
    },

    isSkip: () => false,
  },
};

function calleeOf(node: Node): string | undefined {
  const callee = node.type === 'call_expression' ? node.childForFieldName('function') : null;
  return /\w+$/.exec(callee?.text.slice(-100) ?? '')?.[0];
}
