import type { ReactNode } from "react";

interface CardProps {
  readonly title: string;
  /** How to read it. */
  readonly hint?: string;
  /** It takes a whole row. */
  readonly wide?: boolean;
  readonly children: ReactNode;
}

export function Card({ title, hint, wide, children }: CardProps) {
  return (
    <section className={wide ? "card wide stack" : "card stack"} aria-label={title}>
      <h2>{title}</h2>
      {children}
      {hint && <p className="hint">{hint}</p>}
    </section>
  );
}
