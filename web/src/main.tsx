import { render } from "preact";
import { acceptLink } from "./api/client";
import { App } from "./shell/app";
import { keepConnected } from "./state/connection";
import { keepFlags } from "./state/flags";
import { keepCurrent } from "./state/live";
import { keepNotifying } from "./state/notifications";
import { keepThemed } from "./state/preferences";
import "./styles/index.css";

keepThemed();
const linkRefused = await acceptLink();
keepCurrent();
keepFlags();
keepNotifying();
keepConnected();
render(<App linkRefused={linkRefused} />, document.body);
