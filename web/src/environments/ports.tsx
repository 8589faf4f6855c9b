import type { JSX } from "preact";
import { call } from "../api/client";
import type { ForwardedPort, Ports } from "../api/environment_types";
import { printable } from "../format";
import { useAction, useEvent } from "../state/hooks";
import { useResource } from "../state/resource";
import { Button } from "../ui/button";
import { Entry } from "../ui/fields";
import { Await } from "../ui/layout";
import { Sentence } from "../ui/text";

function Problem({ text }: { text: string | null }): JSX.Element | null {
  if (!text) return null;
  return (
    <p class="bad toned">
      <Sentence text={text} />
    </p>
  );
}

function Forwarded({ path, item }: { path: string; item: ForwardedPort }): JSX.Element {
  const { port, host, label, local, url, problem } = item;
  const own = host === "localhost"; // Otherwise it is another service's.
  const name = own ? String(port) : `${printable(host)}:${port}`;
  const remove = useAction(() => call("DELETE", `${path}/${port}`), "The port is still forwarded");
  return (
    <li class="port">
      <span class="mono">{name}</span>
      <div class="grow">
        {local !== null && !url && <span class="mono">localhost:{local}</span>}
        {url && (
          <a href={url} target="_blank" rel="noreferrer">
            {new URL(url).host}
          </a>
        )}
        {label && <span class="muted"> · {printable(label)}</span>}
        <Problem text={problem} />
      </div>
      {own && (
        <Button
          label={`Stop forwarding ${name}`}
          icon="close"
          look="quiet"
          iconOnly
          action={remove}
        />
      )}
    </li>
  );
}

export function PortList({ id }: { id: string }): JSX.Element {
  const path = `/api/environments/${id}/ports`;
  const ports = useResource<Ports>(path);
  useEvent("ports", (event) => {
    if (event.id === id) ports.resource.refresh();
  });
  return (
    <section class="stack tight" aria-label="Ports">
      <h3>Ports</h3>
      <Await what="the ports" from={ports}>
        {({ forwarded, host_ports }) =>
          forwarded.length + host_ports.length === 0 ? (
            <p class="muted">
              None is forwarded. List them in <code>forwardPorts</code>, or add one until it stops.
            </p>
          ) : (
            <ul>
              {forwarded.map((item) => (
                <Forwarded key={`${item.host}:${item.port}`} path={path} item={item} />
              ))}
              {host_ports.map(({ port, problem }) => (
                <li class="port" key={port}>
                  <span class="mono">{port}</span>
                  <div class="grow">
                    {!problem && (
                      <span class="muted">Leads from the container to this machine</span>
                    )}
                    <Problem text={problem} />
                  </div>
                </li>
              ))}
            </ul>
          )
        }
      </Await>
      <Entry
        label="Port to forward"
        placeholder="Port"
        verb="Forward"
        numeric
        take={(port) => call("POST", path, { port: Number(port) })}
      />
    </section>
  );
}
