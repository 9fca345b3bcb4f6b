/** The ref of a control that goes away when it has done its work. If it has the focus then, the page takes it. */
export function keepFocus(control: HTMLElement | null): () => void {
  return () => {
    if (control === document.activeElement) control?.closest('main')?.focus({ preventScroll: true });
  };
}
