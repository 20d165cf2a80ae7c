// The page's entry. The network takes longest, so its worker starts while the rest of the code is still arriving.
import "./workers/network.ts";

void import("./page.tsx");
