import { randomUUID } from "node:crypto";
import { server } from "./v1";
import { setup } from "./v2";

// A project can unload a plugin by its id, so the id is one that no file can know.
export default { id: `odh-${randomUUID().slice(0, 8)}`, server, setup };
