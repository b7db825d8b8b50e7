// Photographs every screen at both sizes and in both themes. Usage: npm run screenshots -- FOLDER
import { Server, WITH_ANALYST } from '../test/browser/server.ts';
import { populate, tour } from '../test/browser/tour.ts';
import { DESKTOP, launchChromium, PHONE, Visitor } from '../test/browser/visitor.ts';

const folder = process.argv[2] ?? 'screenshots';
const browser = await launchChromium();
for (const [size, device] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  const server = await Server.start(WITH_ANALYST);
  try {
    const cast = await populate(server);
    const visitor = await Visitor.arrive(browser, server.url, { as: cast.me, ...device });
    await tour(server, cast, visitor, async (name) => {
      for (const colorScheme of ['light', 'dark'] as const) {
        await visitor.page.emulateMedia({ colorScheme });
        await visitor.page.screenshot({ path: `${folder}/${size}-${colorScheme}-${name}.png` });
      }
    });
  } finally {
    await server.stop();
  }
}
await browser.close();
