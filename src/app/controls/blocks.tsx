import type { ReactNode } from "react";

/** A titled part of the side panel. */
export function Section({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <section className="section stack" aria-label={title}>
      <div className="row">
        <h2 className="grow">{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

export function Note({ tone = "plain", children }: { tone?: "plain" | "warning" | "danger"; children: ReactNode }) {
  return <div className={`note ${tone}`}>{children}</div>;
}
