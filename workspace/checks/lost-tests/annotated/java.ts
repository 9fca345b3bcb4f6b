import type { Node } from 'web-tree-sitter';
import { childrenOf, isConstant } from '../live-code.ts';
import type { Annotated } from './tests.ts';

const ASSERTION = /^(assert|verify|expect|andExpect)/;

export const java: Annotated = {
  functionType: 'method_declaration',
  marks: {
    test: /@([\w.]*Test|TestFactory|TestTemplate)\b/,
    skip: /@([\w.]+\.)?(Disabled|Ignore)\b|\benabled *= *false/,
    table: /@(ParameterizedTest|TestFactory)\b/,
    condition: /@(Enabled|Disabled)\w/,
    expectsFailure: /\bexpected\w* *=/,
  },

  marksOf: ({ firstNamedChild: first }) => (first?.type === 'modifiers' ? first.text : ''),

  dialect: {
    calledName(node) {
      if (node.type === 'object_creation_expression') return node.childForFieldName('type')?.text;
      const name = methodOf(node);
      return ASSERTION.test(name) || name.startsWith('print') ? undefined : name;
    },

    assertionKind(node) {
      if (node.type === 'throw_statement' || methodOf(node) === 'fail') return 'failure';
      if (node.type !== 'assert_statement' && !ASSERTION.test(methodOf(node))) return undefined;
      const operands = childrenOf(node.childForFieldName('arguments') ?? node);
      return operands.length > 0 && operands.every(isConstant) ? 'constant' : 'real';
    },

    isSkip: (statement) => /^(\w+\.)?(assumeTrue\(false|assumeFalse\(true|abort\()/.test(statement.text),
  },
};

/** Empty for a node that is no call. */
function methodOf(node: Node): string {
  return (node.type === 'method_invocation' && node.childForFieldName('name')?.text) || '';
}
