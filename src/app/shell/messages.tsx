import { CircleAlert, X } from "lucide-react";
import { Button, IconButton } from "../controls/buttons.tsx";
import { dismissMessage, useMessages } from "../store/messages.ts";

export function Messages() {
  return (
    <section className="messages stack" aria-label="Messages">
      {useMessages().map((message) => (
        <div key={message.text} className={`message row ${message.tone}`}>
          {message.tone === "danger" && <CircleAlert />}
          <p className="grow" role={message.tone === "danger" ? "alert" : "status"}>
            {message.text}
          </p>
          {message.action && <Button onClick={message.action.run}>{message.action.label}</Button>}
          <IconButton label="Dismiss" icon={X} onClick={() => dismissMessage(message)} />
        </div>
      ))}
    </section>
  );
}
