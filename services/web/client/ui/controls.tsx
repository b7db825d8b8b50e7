// The controls that every screen is built from.
import type { LucideIcon } from 'lucide-preact';
import type { ComponentChildren, InputHTMLAttributes, VNode } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';

export interface ButtonProps {
  label: string;
  icon?: LucideIcon;
  /** `icon` hides the label from sight; `tool` sets it small beneath the icon. */
  look?: 'primary' | 'quiet' | 'danger' | 'icon' | 'tool';
  /** Without either of these, the button submits its form. */
  onClick?: () => void;
  href?: string;
  disabled?: boolean;
  pressed?: boolean;
  /** The id of what tells this button from others of its name. */
  describedBy?: string;
}

export function Button({ label, icon: Icon, look, onClick, href, disabled, pressed, describedBy }: ButtonProps): VNode {
  const shared = {
    class: `button ${look ?? ''}`,
    title: look === 'icon' ? label : undefined,
    'aria-describedby': describedBy,
    children: [Icon && <Icon key="icon" size={look === 'icon' ? 20 : 18} />, <span key="label">{label}</span>],
  };
  if (href) return <a href={href} {...shared} />;
  const type = onClick ? 'button' : 'submit';
  // A button that is really disabled would drop the keyboard's focus.
  const click = disabled ? (event: Event): void => event.preventDefault() : onClick;
  return <button type={type} onClick={click} aria-disabled={disabled} aria-pressed={pressed} {...shared} />;
}

interface Choice<T> {
  label: string;
  value: T;
  onChange: (value: T) => void;
}

interface OneOf<T extends string> extends Choice<T> {
  options: Partial<Record<T, ComponentChildren>>;
  /** The options speak for themselves, so only a screen reader gets the label. */
  unlabelled?: boolean;
}

export function Segments<T extends string>({ label, value, onChange, options, unlabelled }: OneOf<T>): VNode {
  const name = useId();
  return (
    <fieldset class="field">
      <legend class={unlabelled ? 'unseen' : ''}>{label}</legend>
      <div class="segments">
        {(Object.keys(options) as T[]).map((option) => (
          <label key={option}>
            <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
            <span>{options[option]}</span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}

export function Select<T extends string>({ label, value, onChange, options, unlabelled }: OneOf<T>): VNode {
  const id = useId();
  return (
    <div class="field">
      <label for={id} class={unlabelled ? 'unseen' : ''}>
        {label}
      </label>
      <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value as T)}>
        {(Object.keys(options) as T[]).map((option) => (
          <option key={option} value={option}>
            {options[option]}
          </option>
        ))}
      </select>
    </div>
  );
}

interface SwitchProps extends Choice<boolean> {
  note?: string;
  disabled?: boolean;
}

export function Switch({ label, note, value, onChange, disabled }: SwitchProps): VNode {
  return (
    <label class="switch">
      <span>
        {label}
        {note && <small> {note}</small>}
      </span>
      <input
        type="checkbox"
        checked={value}
        disabled={disabled}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
    </label>
  );
}

interface SliderProps extends Choice<number> {
  /** Every value that the slider stops at, rising. */
  stops: readonly number[];
  text?: (value: number) => string;
}

export const stopsFrom = (first: number, last: number, step = 1): number[] =>
  Array.from({ length: Math.round((last - first) / step) + 1 }, (_, index) => first + index * step);

export function Slider({ label, value, onChange, stops, text = String }: SliderProps): VNode {
  const id = useId();
  return (
    <div class="field slider">
      <label for={id}>{label}</label>
      <b aria-hidden="true">{text(value)}</b>
      <input
        id={id}
        type="range"
        max={stops.length - 1}
        value={stops.findLastIndex((stop) => stop <= value)}
        aria-valuetext={text(value)}
        onInput={(event) => onChange(stops[event.currentTarget.valueAsNumber] ?? value)}
      />
    </div>
  );
}

type NativeText = Pick<InputHTMLAttributes, 'placeholder' | 'autocomplete' | 'maxLength' | 'disabled'>;

interface TextProps extends Choice<string>, NativeText {
  secret?: boolean;
  /** Makes it a field of several lines. */
  rows?: number;
  /** The id of a `<datalist>`. */
  list?: string;
  unlabelled?: boolean;
  /** It takes the focus when it appears. */
  focused?: boolean;
  note?: string;
  /** Shown beneath the field, which takes the focus. */
  problem?: Error;
}

export function TextField({
  label,
  onChange,
  secret,
  rows,
  list,
  unlabelled,
  focused,
  note,
  problem,
  ...native
}: TextProps): VNode {
  const id = useId();
  const input = useRef<HTMLInputElement & HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (focused) input.current?.focus();
  }, [focused]);
  useLayoutEffect(() => {
    if (!problem) return;
    input.current?.focus();
    // In a long dialog the words beneath the field may be out of sight.
    input.current?.parentElement?.scrollIntoView({ block: 'nearest' });
  }, [problem]);
  const shared = {
    id,
    ref: input,
    dir: native.value ? 'auto' : undefined,
    autocomplete: 'off',
    autocapitalize: 'off',
    spellcheck: false,
    'aria-invalid': !!problem,
    'aria-describedby': problem ? `${id}-problem` : note && `${id}-note`,
    onInput: (event: Event) => onChange((event.currentTarget as HTMLInputElement).value),
    ...native,
  } as const;
  return (
    <div class="field">
      <label for={id} class={unlabelled ? 'unseen' : ''}>
        {label}
      </label>
      {rows ? (
        <textarea rows={rows} {...shared} />
      ) : (
        <input {...(secret ? { type: 'password' } : { type: 'text', list })} {...shared} />
      )}
      {note && <small id={`${id}-note`}>{note}</small>}
      <Problem id={`${id}-problem`} text={problem?.message} />
    </div>
  );
}

export function Form(props: { onSubmit: () => void; class?: string; children: ComponentChildren }): VNode {
  const submit = (event: Event): void => {
    event.preventDefault();
    props.onSubmit();
  };
  return (
    <form class={props.class ?? 'stack'} onSubmit={submit}>
      {props.children}
    </form>
  );
}

export function Problem({ id, text }: { id?: string; text: string | undefined }): VNode | null {
  return text ? (
    <p id={id} class="problem" role="alert">
      {text}
    </p>
  ) : null;
}

/** Makes a link that opens a tab of its own, as a message's `<link>` needs it. */
export const outward =
  (href: string) =>
  (content: ComponentChildren): VNode => (
    <a href={href} target="_blank" rel="noopener">
      {content}
    </a>
  );
