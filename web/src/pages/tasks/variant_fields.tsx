import type { JSX } from "preact";
import { NodeField } from "../../environments/node_field";
import { useCell } from "../../state/cell";
import { nodes, tasks } from "../../state/live";
import { Button } from "../../ui/button";
import { TextField } from "../../ui/form";
import { Card } from "../../ui/layout";
import { edit, type VariantDraft } from "./draft";

const MOST = 16;

/** Offers the models or the agents of earlier tasks. */
function Earlier({ of }: { of: "model" | "agent" }): JSX.Element {
  const used = (useCell(tasks).data ?? []).flatMap((task) => task.variants.map((it) => it[of]));
  return <datalist id={of}>{[...new Set(used)].map((it) => it && <option value={it} />)}</datalist>;
}

export function VariantFields({ variants }: { variants: VariantDraft[] }): JSX.Element {
  const hasNodes = Boolean(useCell(nodes).data?.length) || variants.some((it) => it.node);
  const set = (at: number, change: Partial<VariantDraft>): void =>
    edit({ variants: variants.map((it, n) => (n === at ? { ...it, ...change } : it)) });
  const add = (
    <Button
      label="Add variant"
      icon="plus"
      unavailable={variants.length === MOST && `A task has at most ${MOST}`}
      onClick={() => edit({ variants: [...variants, ...variants.slice(-1)] })}
    />
  );
  return (
    <Card title="Variants" count={variants.length} actions={add}>
      <ul class="rows">
        {variants.map(({ model, agent, node }, at) => (
          <li>
            <div class="variant-fields" role="group" aria-label={`Variant ${at + 1}`}>
              <span class="tile" aria-hidden="true">
                {at + 1}
              </span>
              <div class="fields">
                <TextField
                  label="Model"
                  placeholder="Default, or provider/model"
                  list="model"
                  value={model}
                  onInput={(model) => set(at, { model })}
                />
                <TextField
                  label="Agent"
                  placeholder="Default"
                  list="agent"
                  value={agent}
                  onInput={(agent) => set(at, { agent })}
                />
                {hasNodes && <NodeField value={node} onChange={(node) => set(at, { node })} />}
              </div>
              <Button
                label={`Remove variant ${at + 1}`}
                icon="close"
                look="quiet"
                iconOnly
                unavailable={variants.length === 1 && "A task needs one variant"}
                onClick={() => edit({ variants: variants.filter((_, n) => n !== at) })}
              />
            </div>
          </li>
        ))}
      </ul>
      <Earlier of="model" />
      <Earlier of="agent" />
    </Card>
  );
}
