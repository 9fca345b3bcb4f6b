import { SlidersHorizontal } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import type { TokenScope } from '../../shapes/token.ts';
import { Allowed } from './allowed.tsx';
import styles from './button.module.css';

interface ButtonProps extends ComponentProps<'button'> {
  look?: 'plain' | 'primary' | 'quiet' | 'danger';
  /** Its action is under way. It takes no clicks meanwhile, but unlike a disabled button it keeps the focus. */
  isBusy?: boolean;
  /** It is hidden from a token without this scope. */
  needs?: TokenScope;
}

export function Button({ look = 'plain', isBusy, needs, onClick, ...props }: ButtonProps): ReactNode {
  const button = (
    <button
      type="button"
      className={styles.button}
      data-look={look}
      aria-disabled={isBusy || undefined}
      onClick={isBusy ? (event) => event.preventDefault() : onClick}
      {...props}
    />
  );
  return needs ? <Allowed scope={needs}>{button}</Allowed> : button;
}

interface OptionsButtonProps {
  isOpen: boolean;
  isSet: boolean;
  onToggle(isOpen: boolean): void;
}

export function OptionsButton({ isOpen, isSet, onToggle }: OptionsButtonProps): ReactNode {
  return (
    <Button look="quiet" aria-expanded={isOpen} onClick={() => onToggle(!isOpen)}>
      <SlidersHorizontal /> Options{isSet && ' (set)'}
    </Button>
  );
}
