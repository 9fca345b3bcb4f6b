// biome-ignore-all lint/suspicious/noArrayIndexKey: lines have no identity but their place.
import { type CSSProperties, type ReactNode, useMemo } from 'react';
import { useTokens } from '../highlight/use-tokens.ts';
import { toBlocks } from './blocks.ts';
import { type Line, LONGEST_LINE } from './line.ts';
import styles from './lines.module.css';
import { Row } from './row.tsx';
import { useNear } from './use-near.ts';

interface LinesProps {
  lines: Line[];
  /** Tells the language. */
  path: string;
  /** The width of a line number. */
  digits: number;
  /** Whether there is a column for the old numbers as well as the new. */
  gutter: 'one' | 'both';
}

export function Lines({ lines, path, digits, gutter }: LinesProps): ReactNode {
  const blocks = useMemo(() => toBlocks(lines), [lines]);
  return (
    <div className={styles.lines} data-gutter={gutter} style={{ '--digits': digits } as CSSProperties}>
      {blocks.map((block, index) => (
        <Block key={index} lines={block} path={path} />
      ))}
    </div>
  );
}

/**
 * Far from the window a block is bare text, which costs next to nothing. Unlike in a virtual list, the browser can
 * still find and copy every line.
 */
function Block({ lines, path }: Pick<LinesProps, 'lines' | 'path'>): ReactNode {
  const [isNear, watch] = useNear();
  return (
    <div
      ref={isNear ? undefined : watch}
      className={styles.block}
      style={{ containIntrinsicHeight: `auto ${lines.length}lh` }}
    >
      {isNear ? <Rows lines={lines} path={path} /> : <div className={styles.bare}>{bareText(lines)}</div>}
    </div>
  );
}

function bareText(lines: Line[]): string {
  return lines.map(({ text }) => `${text.slice(0, LONGEST_LINE)}\n`).join('');
}

function Rows({ lines, path }: Pick<LinesProps, 'lines' | 'path'>): ReactNode {
  const tokens = useTokens(lines, path);
  return lines.map((line, index) => <Row key={index} line={line} tokens={tokens?.get(line)} />);
}
