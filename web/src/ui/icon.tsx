import type { JSX } from "preact";

const RING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18Z";

/** Strokes on a square of 24. */
const PATHS = {
  activity: "M3 12h4l3-8 4 16 3-8h4",
  agent: "M11 4l2 6 6 2-6 2-2 6-2-6-6-2 6-2ZM19 3v4m-2-2h4",
  alert: "M12 4 2.5 20h19ZM12 10v4m0 3v.01",
  bell: "M6 10a6 6 0 0 1 12 0v4l2 3H4l2-3ZM10 21h4",
  box: "M12 3l8 4.5v9L12 21l-8-4.5v-9ZM4 7.5l8 4.5 8-4.5M12 12v9",
  branch:
    "M7 8v8m10-6c0 4-6 3-10 6M7 3.5a2.2 2.2 0 1 0 .01 0ZM7 16a2.2 2.2 0 1 0 .01 0ZM17 5.5a2.2 2.2 0 1 0 .01 0Z",
  check: "m5 12.5 4.5 4.5L19 7.5",
  close: "M6 6l12 12M18 6 6 18",
  compare:
    "M12 21V4M12 17c0-5-7-4-7-10m7 10c0-5 7-4 7-10M9.5 6 12 3.5 14.5 6M2.5 9 5 6.5 7.5 9m9 0L19 6.5 21.5 9",
  dark: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5Z",
  done: `${RING}M8 12.5l3 3 5-6`,
  expand: "M14 4h6v6M10 20H4v-6M20 4l-6 6M4 20l6-6",
  external: "M14 4h6v6M20 4l-9 9M18 14v6H4V6h6",
  folder: "M3 7a2 2 0 0 1 2-2h4l2 3h8a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2Z",
  globe: `${RING}M3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18Z`,
  inbox: "M3 13l3-8h12l3 8v6H3ZM3 13h5l1 3h6l1-3h5",
  light:
    "M12 8a4 4 0 1 0 .01 0ZM12 2v2m0 16v2M2 12h2m16 0h2M5 5l1.4 1.4m11.2 11.2L19 19M5 19l1.4-1.4M17.6 6.4 19 5",
  more: "M5 11a1 1 0 1 0 .01 0ZM12 11a1 1 0 1 0 .01 0ZM19 11a1 1 0 1 0 .01 0Z",
  play: "M7 5v14l12-7Z",
  plug: "M9 3v5m6-5v5M6 8h12v3a6 6 0 0 1-12 0ZM12 17v4",
  plus: "M12 5v14M5 12h14",
  refresh: "M20 4v5h-5M20 9a8.5 8.5 0 1 0 0 6",
  search: "M11 4a7 7 0 1 0 .01 0ZM16 16l5 5",
  server: "M4 4h16v7H4ZM4 13h16v7H4ZM8 7.5v.01M8 16.5v.01",
  shield: "M12 3l8 3v6c0 4-3 7.5-8 9-5-1.5-8-5-8-9V6ZM9 12l2 2 4-4",
  sliders: "M4 7h9m4 0h3M4 17h3m4 0h9M15 5a2 2 0 1 0 .01 0ZM9 15a2 2 0 1 0 .01 0Z",
  stop: "M5.5 5.5h13v13h-13Z",
  system: "M3 5h18v11H3ZM8 20h8m-4-4v4",
  terminal: "m5 7 5 5-5 5m8 1h6",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
