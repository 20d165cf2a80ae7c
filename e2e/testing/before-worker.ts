// Runs a script in one of the page's workers, ahead of the worker's own code.
import type { Page } from "@playwright/test";

/** As the worker's first import, since a module's imports run before its own text. */
export async function beforeWorker(page: Page, name: string, script: string): Promise<void> {
  await page.route(`**/before-${name}.js`, (route) => route.fulfill({ contentType: "text/javascript", body: script }));
  await page.route(`**/${name}.worker*`, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `import "./before-${name}.js";\n${await response.text()}` });
  });
}
