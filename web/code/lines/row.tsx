// biome-ignore-all lint/suspicious/noArrayIndexKey: the parts of a text have no identity but their place.
import { type ReactNode, useState } from 'react';
import { plural } from '../../ui/format.ts';
import colours from '../highlight/colours.module.css';
import type { Token } from '../highlight/tokens.ts';
import { Revealed } from '../revealed.tsx';
import { type Line, LONGEST_LINE } from './line.ts';
import styles from './lines.module.css';

const ELEMENTS = { added: 'ins', removed: 'del', kept: 'span' } as const;

/** The numbers and the sign are drawn by the style sheet, so that a copy has the code alone. */
export function Row({ line, tokens }: { line: Line; tokens: Token[] | undefined }): ReactNode {
  const Code = ELEMENTS[line.kind];
  return (
    <div
      className={styles.row}
      data-kind={line.kind}
      data-marked={line.isMarked || undefined}
      data-before={line.before}
      data-after={line.after}
    >
      <Code className={colours.code}>
        {tokens ? <Coloured tokens={tokens} /> : <Plain text={line.text} />}
        {line.isUnterminated ? <span className={styles.aside}>no newline at the end</span> : '\n'}
      </Code>
    </div>
  );
}

function Coloured({ tokens }: { tokens: Token[] }): ReactNode {
  return tokens.map(({ text, className }, index) =>
    className ? (
      <span key={index} className={className}>
        <Revealed text={text} />
      </span>
    ) : (
      <Revealed key={index} text={text} />
    ),
  );
}

function Plain({ text }: { text: string }): ReactNode {
  const [isWhole, setIsWhole] = useState(false);
  if (text.length <= LONGEST_LINE) return <Revealed text={text} />;
  return (
    <>
      <Revealed text={isWhole ? text : text.slice(0, LONGEST_LINE)} />
      <button type="button" className={styles.aside} onClick={() => setIsWhole(!isWhole)}>
        {isWhole ? 'Show less' : `Show ${plural(text.length - LONGEST_LINE, 'more character')}`}
      </button>
    </>
  );
}
