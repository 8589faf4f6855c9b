import type { JSX } from "preact";
import type { Variant } from "../api/task_types";
import { ApprovalBanner } from "../environments/approval_banner";
import { PermissionRequest } from "../environments/permission";
import { amount, compact, dollars, printable } from "../format";
import { useCell } from "../state/cell";
import { environments } from "../state/live";
import { environmentLink, go } from "../state/route";
import { Icon } from "../ui/icon";
import { Menu } from "../ui/menu";
import { Badge, Sentence } from "../ui/text";
import { type OfVariant, OpenConversation, PickButton, RetryButton } from "./actions";
import { hasQuestion, isStarting, traitsOf, variantStatus } from "./status";

const STAGES: [string, Variant["step"][]][] = [
  ["Worktree", ["queued", "worktree"]],
  ["Container", ["approval", "container"]],
  ["OpenCode", ["agent"]],
];

function Stages({ variant }: { variant: Variant }): JSX.Element {
  const now = STAGES.findIndex(([, steps]) => steps.includes(variant.step));
  const { tone } = variantStatus(variant);
  return (
    <ol class="stages" aria-label="Steps">
      {STAGES.map(([name], at) => (
        <li class={at < now ? "good" : at === now ? tone : ""} aria-current={at === now && "step"}>
          {name}
        </li>
      ))}
    </ol>
  );
}

function Spending({ variant }: { variant: Variant }): JSX.Element {
  const tokens = (label: string, count: number): JSX.Element => (
    <div>
      <dt class="label">{label}</dt>
      <dd title={amount(count)}>{compact(count)}</dd>
    </div>
  );
  return (
    <dl class="spending">
      <div>
        <dt class="label">Cost</dt>
        <dd>{dollars(variant.cost)}</dd>
      </div>
      {tokens("Tokens in", variant.input_tokens)}
      {tokens("Tokens out", variant.output_tokens)}
    </dl>
  );
}

export function Failure({ variant }: { variant: Variant }): JSX.Element | null {
  if (!variant.failure) return null;
  return (
    <p class={`reason lines ${variantStatus(variant).tone === "bad" ? "bad" : "neutral"}`}>
      <Sentence text={variant.failure} />
    </p>
  );
}

export function VariantCard({ task, variant }: OfVariant): JSX.Element {
  const { number, step, branch, environment: id } = variant;
  const environment = useCell(environments).data?.find((it) => it.id === id);
  const name = `Variant ${number}`;
  const runs = environment?.state === "running";
  const isGone = task.state === "dismissed" && !variant.path && step !== "picked";
  return (
    <section class={`card variant ${step === "picked" ? "winner good" : ""}`} aria-label={name}>
      <div>
        <div class="line">
          <h2 class="grow">{name}</h2>
          <span role="status">
            <Badge {...variantStatus(variant)} {...(isGone && { label: "Removed" })} />
          </span>
        </div>
        <p class="muted">{traitsOf(variant)}</p>
      </div>
      {isStarting(variant) ? <Stages variant={variant} /> : <Spending variant={variant} />}
      <p class="branch muted" title={printable(branch)}>
        <Icon name="branch" />
        <span class="mono clipped">
          <bdi>{printable(branch)}</bdi>
        </span>
      </p>
      {step === "approval" && <ApprovalBanner environment={environment} />}
      <Failure variant={variant} />
      {hasQuestion(variant) && <p class="reason warn">It has a question. Answer it in OpenCode.</p>}
      {id &&
        variant.permissions.map((permission, place) => (
          <PermissionRequest key={permission.id} {...{ id, permission, place }} />
        ))}
      <div class="actions">
        <PickButton task={task} variant={variant} />
        <RetryButton task={task} variant={variant} />
        <OpenConversation variant={variant} />
        {id && (
          <Menu
            label={`More for variant ${number}`}
            items={[
              { label: "Environment", choose: () => go(environmentLink(id)) },
              runs && { label: "Terminal", choose: () => go(environmentLink(id, "terminal")) },
              { label: "Logs", choose: () => go(environmentLink(id, "logs")) },
            ]}
          />
        )}
      </div>
    </section>
  );
}
