import { render } from "preact";
import { acceptLink } from "./client";
import { App } from "./components/app";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/lists.css";
import "./styles/questions.css";

const linkRefused = await acceptLink();
render(<App linkRefused={linkRefused} />, document.body);
