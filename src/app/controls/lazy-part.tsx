// Parts of the page that load on demand or may fail. A failure stays within its part, and what is open stays open.
import { Component, type ComponentType, type ReactNode, useEffect, useState } from "react";
import { errorText } from "../state/view.ts";
import { Note } from "./blocks.tsx";
import { Button } from "./buttons.tsx";

const NOT_LOADED = "Its code did not arrive. Is the server still running? If it was updated, reload the page.";

interface Chunk<Props> {
  load(): Promise<ComponentType<Props>>;
  Loaded?: ComponentType<Props>;
}

/** React's own `lazy` keeps a failure for good, and holds a part back for 300 ms. */
export function lazyPart<Props extends object>(load: Chunk<Props>["load"]): ComponentType<Props> {
  const chunk: Chunk<Props> = { load };
  return (props) => (
    <Contained>
      <WhenLoaded chunk={chunk} props={props} />
    </Contained>
  );
}

function WhenLoaded<Props extends object>({ chunk, props }: { chunk: Chunk<Props>; props: Props }) {
  const [outcome, setOutcome] = useState<"loaded" | "failed">();
  useEffect(() => {
    chunk.load().then(
      (Loaded) => {
        chunk.Loaded = Loaded;
        setOutcome("loaded");
      },
      () => setOutcome("failed"),
    );
  }, [chunk]);
  if (outcome === "failed") throw new Error(NOT_LOADED);
  return chunk.Loaded ? <chunk.Loaded {...props} /> : null;
}

export class Contained extends Component<{ children: ReactNode }, { failure?: string }> {
  override state: { failure?: string } = {};

  static getDerivedStateFromError(error: unknown) {
    return { failure: errorText(error) };
  }

  override render() {
    if (this.state.failure === undefined) return this.props.children;
    return (
      <Note tone="warning">
        <div className="row">
          <p className="grow" role="alert">
            This part cannot be shown. {this.state.failure}
          </p>
          <Button onClick={() => this.setState({ failure: undefined })}>Try again</Button>
        </div>
      </Note>
    );
  }
}
