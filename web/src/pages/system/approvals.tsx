import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { call } from "../../api/client";
import type { Approval, Decision } from "../../api/types";
import { baseName, matches, printable } from "../../format";
import { approvals } from "../../state/live";
import { useLoaded } from "../../state/resource";
import { Button } from "../../ui/button";
import { Confirm, dialog } from "../../ui/dialog";
import { Search } from "../../ui/fields";
import { Await, Card, Empty, Page } from "../../ui/layout";
import { Rows } from "../../ui/rows";
import { Settings } from "../../ui/settings";
import { Badge, Sentence, Time } from "../../ui/text";

const KINDS: Record<string, string> = {
  host: "Host",
  project: "Sandbox settings",
  container: "Container settings",
  allowance: "Allowed after a denial",
};

function summaryOf({ changes }: Approval): string {
  return changes.map(({ key, value }) => `${key}=${value.split("\n", 1).join()}`).join("  ");
}

function Approved({ approval }: { approval: Approval }): JSX.Element {
  const { id, kind, project, changes, at } = approval;
  const work = (): Promise<void> =>
    call("DELETE", `/api/approvals/${id}`).then(() => approvals.refreshed());
  const question = (
    <Confirm title={`Revoke this for ${baseName(project)}?`} verb="Revoke" work={work}>
      <p>What is running keeps what it was given. The next start or command goes without.</p>
      <Settings changes={changes} />
    </Confirm>
  );
  return (
    <li class="stack tight">
      <div class="line">
        <div class="grow">
          <h3>{baseName(project)}</h3>
          <p class="meta">
            <span>{KINDS[kind] ?? kind}</span>
            <span>{printable(project)}</span>
            <Time at={at} />
          </p>
        </div>
        <Button label="Revoke" onClick={() => dialog.set(question)} />
      </div>
      <Settings changes={changes} />
    </li>
  );
}

function Decided({ decision }: { decision: Decision }): JSX.Element {
  const { allowed, project, reason, at } = decision;
  return (
    <li class="run">
      <Badge tone={allowed ? "good" : "bad"} label={allowed ? "Allowed" : "Denied"} />
      <div class="body">
        <p class="mono clipped">{printable(summaryOf(decision))}</p>
        <p class="meta">
          <span title={project}>{baseName(project)}</span>
          <span>
            <Sentence text={reason} />
          </span>
        </p>
      </div>
      <span class="duration">
        <Time at={at} />
      </span>
    </li>
  );
}

export function ApprovalsPage(): JSX.Element {
  const [search, setSearch] = useState("");
  const loaded = useLoaded(approvals);
  // Approving or revoking with the CLI raises no event unless a question was waiting.
  useEffect(() => {
    approvals.refresh();
    addEventListener("focus", approvals.refresh);
    return () => removeEventListener("focus", approvals.refresh);
  }, []);
  const wanted = (it: Approval): boolean => matches(`${it.project} ${summaryOf(it)}`, search);
  const approved = loaded.data?.approvals.filter(wanted).reverse() ?? [];
  const decided = loaded.data?.decisions.filter(wanted) ?? [];
  return (
    <Page
      title="Approvals"
      about="What each project may do without asking again."
      actions={<Search label="Filter approvals" value={search} onInput={setSearch} />}
    >
      <Card title="Approved" count={approved.length}>
        <Await what="the approvals" from={loaded}>
          {() =>
            approved.length === 0 && (
              <Empty icon="shield" title={search ? "No approval matches" : "Nothing is approved"}>
                <p>What you approve or allow for a project is listed here, and can be revoked.</p>
              </Empty>
            )
          }
        </Await>
        <Rows of={approved}>{(it) => <Approved key={it.id} approval={it} />}</Rows>
      </Card>
      {decided.length > 0 && (
        <Card title="Latest decisions">
          <Rows of={decided}>{(it) => <Decided key={it.id} decision={it} />}</Rows>
        </Card>
      )}
    </Page>
  );
}
