// What stands between the files and a result: a question for the user, a file that waits, or one that did not load.
import { CircleAlert, CircleHelp } from "lucide-react";
import { Button } from "../controls/buttons.tsx";
import { useInspection } from "../state/inspection.ts";
import { answer } from "../state/wanted.ts";
import { answerAboutFiles } from "./open.ts";

const MOST_PROBLEMS = 3;

export function Notices() {
  const { files, loaded, questions } = useInspection();
  const { frames, problems } = files.set;
  const failures = loaded?.failures ?? [];
  // One at a time, since an answer may settle the others. A map that cannot load without one comes first.
  const blocking = failures.find((failure) => failure.question)?.question;
  // The review may have put the same question's choices in a better order.
  const question = questions.find(({ evidence }) => evidence === blocking?.evidence) ?? blocking ?? questions[0];
  const faults = failures.filter((failure) => !failure.question).map(({ message }) => message);
  faults.push(...problems.flatMap(({ kind, message }) => (kind === "cut" ? message : [])).slice(0, MOST_PROBLEMS));
  const hasNothingToShow = !frames.some(({ predictions }) => predictions.length > 0);
  if (hasNothingToShow) faults.push(...problems.slice(0, MOST_PROBLEMS).map(({ message }) => message));
  const { waiting } = files;
  if (!question && !waiting && faults.length === 0) return null;
  return (
    <section aria-label="Notices">
      {[...new Set(faults)].map((fault) => (
        <div key={fault} className="notice danger" role="alert">
          <CircleAlert />
          <p className="grow">{fault}</p>
        </div>
      ))}
      {waiting && (
        <QuestionBar
          text={waiting.text}
          choices={waiting.choices}
          onChoose={(choice) => answerAboutFiles(choice.answer)}
        />
      )}
      {question && <QuestionBar text={question.evidence} choices={question.choices} onChoose={answer} />}
    </section>
  );
}

function QuestionBar<T extends { label: string }>(props: {
  text: string;
  choices: readonly T[];
  onChoose(choice: T): void;
}) {
  const { text, choices, onChoose } = props;
  return (
    <div className="notice" role="alert">
      <CircleHelp />
      <div className="grow stack">
        <p>{text}</p>
        <div className="row notice-choices">
          {choices.map((choice, index) => (
            <Button key={choice.label} look={index === 0 ? "primary" : "plain"} onClick={() => onChoose(choice)}>
              {choice.label[0].toUpperCase() + choice.label.slice(1)}
            </Button>
          ))}
        </div>
      </div>
    </div>
  );
}
