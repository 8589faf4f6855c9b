import type { JSX } from "preact";
import type { Checkout, Environment } from "../../api/environment_types";
import { ApprovalBanner } from "../../environments/approval_banner";
import { Controls } from "../../environments/controls";
import { NodeMark } from "../../environments/node_field";
import { useStatusOf } from "../../environments/status";
import { baseName, printable } from "../../format";
import { Icon } from "../../ui/icon";
import { Badge } from "../../ui/text";

/** Below a long list, the selected checkout's panel would change out of sight. */
export function revealPanel(): void {
  requestAnimationFrame(() => {
    const panel = document.querySelector(".tabbed");
    if (panel && panel.getBoundingClientRect().top > 0.75 * innerHeight)
      panel.scrollIntoView({ block: "center" });
  });
}

export function CheckoutRow(props: {
  checkout: Checkout;
  environment?: Environment;
  selected: boolean;
  href: string;
  onStart: () => void;
  /** Only a linked worktree can be removed. */
  remove?: () => void;
}): JSX.Element {
  const { checkout, environment, selected } = props;
  const { path, branch, main } = checkout;
  const name = branch ? printable(branch) : baseName(path);
  const { remove } = props;
  return (
    <li class={`checkout ${selected ? "selected" : ""}`}>
      <div class="item linked">
        <Icon name={branch ? "branch" : "folder"} />
        <div class="grow">
          <a class="name" href={props.href} aria-current={selected} onClick={revealPanel}>
            {name}
          </a>
          <p class="muted clipped">{main ? "Main checkout" : printable(path)}</p>
        </div>
        <NodeMark node={environment?.node} />
        <Badge {...useStatusOf()(environment)} />
        <Controls
          more={remove && { label: "Remove the worktree…", danger: true, choose: remove }}
          name={name}
          path={path}
          environment={environment}
          onStart={props.onStart}
        />
      </div>
      {!main && <ApprovalBanner environment={environment} />}
    </li>
  );
}
