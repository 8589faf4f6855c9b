import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { messageOf } from "../api/client";
import { Cell } from "../state/cell";
import { useAction } from "../state/hooks";
import { toast } from "../state/toasts";
import { Button } from "./button";
import { Notice } from "./text";

/** The open dialog. The frame draws it, so that it outlasts the row that opened it. */
export const dialog = new Cell<JSX.Element | null>(null);

export function closeDialog(): void {
  dialog.set(null);
}

export function Modal(props: {
  label: string;
  look?: string;
  children: ComponentChildren;
}): JSX.Element {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = ref.current;
    element?.showModal();
    return () => element?.close(); // Closing gives the focus back.
  }, []);
  function closeOutside(event: MouseEvent): void {
    if (event.target === ref.current) closeDialog();
  }
  return (
    <dialog
      ref={ref}
      class={props.look}
      aria-label={props.label}
      onCancel={closeDialog}
      onMouseDown={closeOutside}
    >
      {props.children}
    </dialog>
  );
}

export function Dialog(props: {
  title: string;
  wide?: boolean;
  actions?: ComponentChildren;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <Modal label={props.title} look={props.wide ? "wide" : undefined}>
      <header>
        <h2>{props.title}</h2>
        <Button label="Close" icon="close" look="quiet" iconOnly onClick={closeDialog} />
      </header>
      <div class="body" tabIndex={props.wide ? 0 : undefined}>
        {props.children}
      </div>
      {props.actions && <footer class="actions">{props.actions}</footer>}
    </Modal>
  );
}

/** Asks first, and stays open with the reason if the work fails. */
export function Confirm(props: {
  title: string;
  verb: string;
  harmless?: boolean;
  work: () => Promise<unknown> | undefined;
  children: ComponentChildren;
}): JSX.Element {
  const action = useAction(async () => {
    const opened = dialog.value;
    await props.work()?.catch((error: unknown) => {
      // Closed meanwhile, it can no longer show the reason.
      if (dialog.value !== opened) toast("bad", "That did not work", messageOf(error));
      throw error;
    });
    if (dialog.value === opened) closeDialog();
  });
  function submit(event: Event): void {
    event.preventDefault();
    action.start();
  }
  const actions = (
    <>
      <Button label="Cancel" onClick={closeDialog} />
      <Button
        label={props.verb}
        look={props.harmless ? "primary" : "danger"}
        action={action}
        submits="confirm"
      />
    </>
  );
  return (
    <Dialog title={props.title} actions={actions}>
      <form id="confirm" onSubmit={submit}>
        {props.children}
      </form>
      {action.error && <Notice tone="bad" title="That did not work" text={action.error} />}
    </Dialog>
  );
}
