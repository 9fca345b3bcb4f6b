import { type KeyboardEvent, type PointerEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { useTheme } from '../state/theme.ts';
import { drawLine, type Line, type LineChart } from './line-chart.ts';
import styles from './line-plot.module.css';

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

/** Fills its parent. The pointer, or with the focus on it the arrow keys, pick the point that it tells of. */
export function LinePlot({ label, line }: { label: string; line: Line }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const chart = useRef<LineChart>(null);
  const [picked, setPicked] = useState<{ index: number; x: number }>();
  const theme = useTheme();

  // biome-ignore lint/correctness/useExhaustiveDependencies: the theme changes the colours that drawing reads.
  useEffect(() => {
    const drawn = canvas.current && drawLine(canvas.current, line);
    chart.current = drawn;
    return () => drawn?.destroy();
  }, [line, theme]);

  const last = line.points.length - 1;
  const current = Math.min(picked?.index ?? last, last);
  const point = line.points[current];
  const figure = point?.value === null ? '' : line.format(point?.value ?? null);

  function pick(wanted: number): void {
    const index = Math.max(0, Math.min(wanted, last));
    setPicked({ index, x: chart.current?.scales.x?.getPixelForValue(index) ?? 0 });
  }

  function pickByPointer({ clientX, currentTarget }: PointerEvent): void {
    pick(chart.current?.scales.x?.getValueForPixel(clientX - currentTarget.getBoundingClientRect().left) ?? last);
  }

  function pickByKey(event: KeyboardEvent): void {
    const step = STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    pick(current + step);
  }

  return (
    <div
      className={styles.plot}
      role="slider"
      tabIndex={0}
      aria-label={label}
      aria-valuemin={0}
      aria-valuemax={last}
      aria-valuenow={current}
      aria-valuetext={`${point?.label}: ${figure} ${point?.basis}`}
      onKeyDown={pickByKey}
      onPointerDown={pickByPointer}
      onPointerMove={pickByPointer}
      onPointerLeave={({ pointerType }) => pointerType === 'mouse' && setPicked(undefined)}
      onFocus={() => pick(current)}
      onBlur={() => setPicked(undefined)}
    >
      <canvas ref={canvas} />
      {picked && point && (
        <>
          <div className={styles.cursor} style={{ left: picked.x }} />
          <div className={styles.tip}>
            <div className="muted">{point.label}</div>
            <strong>{figure}</strong> {point.basis}
          </div>
        </>
      )}
    </div>
  );
}
