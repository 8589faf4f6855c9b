import type { JSX } from "preact";
import type { RemoteNode } from "../../api/task_types";
import { useStatusOf } from "../../environments/status";
import { counted, printable, size } from "../../format";
import { useCell } from "../../state/cell";
import { environments, nodes } from "../../state/live";
import { nameOf } from "../../state/needs";
import { useLoaded } from "../../state/resource";
import { environmentLink } from "../../state/route";
import { Button } from "../../ui/button";
import { dialog } from "../../ui/dialog";
import { Await, Card, Empty, Page } from "../../ui/layout";
import { Menu } from "../../ui/menu";
import { Badge, Dot, Sentence, type Status } from "../../ui/text";
import { AddNode, RemoveNode } from "./dialogs";

const STATES: Record<RemoteNode["state"], Status> = {
  connected: { tone: "good", label: "Connected" },
  connecting: { tone: "busy", label: "Connecting" },
  unreachable: { tone: "bad", label: "Unreachable" },
};

function Row({ node }: { node: RemoteNode }): JSX.Element {
  const { name, kind, destination, engine, state, detail, cpus, load, memory_bytes } = node;
  const there = (useCell(environments).data ?? []).filter((it) => it.node === name);
  const statusOf = useStatusOf();
  const remove = (): void => dialog.set(<RemoveNode node={node} there={there} />);
  return (
    <li class="stack tight">
      <div class="line">
        <h3 class="grow">{name}</h3>
        <Badge {...STATES[state]} />
        <Menu
          label={`More for ${name}`}
          items={[{ label: "Remove the node…", danger: true, choose: remove }]}
        />
      </div>
      <p class="meta">
        <span>
          {kind} {printable(destination)}
        </span>
        {engine !== kind && <span>{engine}</span>}
        {cpus !== null && <span>{counted(cpus, "CPU")}</span>}
        {memory_bytes !== null && <span>{size(memory_bytes)}</span>}
        {load !== null && <span>load {load.toFixed(2)}</span>}
      </p>
      {state === "unreachable" && (
        <div class="reason bad" role="alert">
          <p class="lines">
            <Sentence text={detail} />
          </p>
          <p class="muted">odh keeps trying. What runs there goes on, and its work is kept.</p>
        </div>
      )}
      {there.map((it) => (
        <a key={it.id} class="resident" href={environmentLink(it.id)}>
          <Dot {...statusOf(it)} />
          <span class="clipped">{nameOf(it)}</span>
        </a>
      ))}
    </li>
  );
}

export function Nodes(): JSX.Element {
  const loaded = useLoaded(nodes);
  const add = (
    <Button label="Add node" icon="plus" look="primary" onClick={() => dialog.set(<AddNode />)} />
  );
  return (
    <Page title="Nodes" about="Other machines and clusters that run your containers." actions={add}>
      <Card title="Added" count={loaded.data?.length}>
        <Await what="the nodes" from={loaded}>
          {(all) =>
            all.length === 0 ? (
              <Empty icon="server" title="Everything runs on this machine">
                <p>
                  Add a machine that you can ssh to, or a cluster. Branches go out, and their
                  commits come home.
                </p>
              </Empty>
            ) : (
              <ul class="rows">
                {all.map((node) => (
                  <Row key={node.name} node={node} />
                ))}
              </ul>
            )
          }
        </Await>
      </Card>
    </Page>
  );
}
