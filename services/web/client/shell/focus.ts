// Keeps the focus on the page. A browser drops it when its element goes, which strands a keyboard or a screen reader.

const find = (selector: string): HTMLElement | null => document.querySelector(selector);

export function keepFocus(): void {
  let holder: Element | undefined;
  let usesKeys = false;
  addEventListener('focusin', (event) => {
    holder = event.target as Element;
  });
  for (const type of ['keydown', 'pointerdown']) {
    const note = (): void => {
      usesKeys = type === 'keydown';
    };
    addEventListener(type, note, { capture: true });
  }
  new MutationObserver(() => {
    if (!holder || holder.isConnected || document.activeElement !== document.body) return;
    // On the board the arrow keys move a cursor, whereas someone with a mouse steps through the moves with them.
    const board = usesKeys ? find('.squares') : null;
    ([...document.querySelectorAll<HTMLElement>('dialog[open]')].at(-1) ?? board ?? find('main'))?.focus({
      preventScroll: true,
    });
  }).observe(document.body, { childList: true, subtree: true });
}
