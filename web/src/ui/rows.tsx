import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { amount } from "../format";
import { Button } from "./button";

const FIRST = 50;

/** The start of a long list and a card's footer that asks for the rest, or else all of it. */
export function useStartOf<T>(all: T[]): [T[], JSX.Element | null] {
  const [isWhole, setWhole] = useState(false);
  if (isWhole || all.length <= FIRST) return [all, null];
  return [
    all.slice(0, FIRST),
    <footer>
      <Button label={`Show all ${amount(all.length)}`} onClick={() => setWhole(true)} />
    </footer>,
  ];
}

export function Rows<T>(props: { of: T[]; children: (item: T) => JSX.Element }): JSX.Element {
  const [shown, more] = useStartOf(props.of);
  return (
    <>
      <ul class="rows">{shown.map(props.children)}</ul>
      {more}
    </>
  );
}
