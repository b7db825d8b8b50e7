// The first click of a double click often brings another control under the pointer. The second must not press it.

export function guardDoubleClicks(): void {
  let first: { control: Element | null; label?: string } | undefined;
  const guard = (event: MouseEvent): void => {
    const control = (event.target as Element).closest('a, button');
    const label = control?.textContent;
    if (event.detail < 2) first = { control, label };
    else if (control && (control !== first?.control || label !== first.label)) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  };
  addEventListener('click', guard, { capture: true });
}
