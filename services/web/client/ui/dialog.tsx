// A modal dialog. The browser's own element holds the focus, and gives it back on closing.
import { X } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { t } from '../language/translate.ts';
import { Button, type ButtonProps, Form, Problem } from './controls.tsx';
import type { Attempt } from './lifetime.ts';

export interface Closable {
  onClose: () => void;
}

interface DialogProps extends Closable {
  title: string;
  class?: string;
  children: ComponentChildren;
}

export function Dialog({ title, onClose, children, ...rest }: DialogProps): VNode {
  const element = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  const dismissOnBackdrop = (event: Event): void => {
    if (event.target === element.current) onClose();
  };
  return (
    <dialog
      ref={element}
      class={rest.class}
      aria-labelledby={heading}
      onCancel={onClose}
      onPointerDown={dismissOnBackdrop}
    >
      <div class="stack">
        <h2 id={heading}>{title}</h2>
        {children}
        <Button label={t('ui.close')} icon={X} look="icon" onClick={onClose} />
      </div>
    </dialog>
  );
}

interface ConfirmProps extends Closable {
  question: string;
  detail?: string;
  answer: string;
  look?: 'primary' | 'danger';
  onConfirm: () => void;
}

export function Confirm({ question, detail, answer, look = 'danger', onConfirm, onClose }: ConfirmProps): VNode {
  const confirm = (): void => {
    onClose();
    onConfirm();
  };
  return (
    <Dialog class="question" title={question} onClose={onClose}>
      {detail && <p class="soft">{detail}</p>}
      <div class="row even">
        <Button label={t('ui.cancel')} onClick={onClose} />
        <Button label={answer} look={look} onClick={confirm} />
      </div>
    </Dialog>
  );
}

export function DialogButton({ children, ...button }: ButtonProps & { children: (close: () => void) => VNode }): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button {...button} onClick={() => setOpen(true)} />
      {isOpen && children(() => setOpen(false))}
    </>
  );
}

/** A button for what cannot be undone: it asks first. */
export const CarefulButton = ({ asks, ...button }: ButtonProps & { asks: Omit<ConfirmProps, 'onClose'> }): VNode => (
  <DialogButton {...button}>{(close) => <Confirm {...asks} onClose={close} />}</DialogButton>
);

export interface FormDialogProps extends Closable {
  title: string;
  note?: string;
  answer: string;
  look?: 'primary' | 'danger';
  attempt: Attempt<string>;
  onSubmit: () => unknown;
  children?: ComponentChildren;
}

export function FormDialog({ title, note, answer, look = 'primary', attempt, ...rest }: FormDialogProps): VNode {
  return (
    <Dialog title={title} onClose={rest.onClose}>
      {note && <p class="soft">{note}</p>}
      <Form onSubmit={() => attempt.run(rest.onSubmit)}>
        {rest.children}
        <Problem text={attempt.problem} />
        <Button label={answer} look={look} disabled={attempt.busy} />
      </Form>
    </Dialog>
  );
}
