// Draws a QR code in the page itself, so that its text goes to no server.

import { svg } from "./dom.js";

const MARGIN = 4;

export async function qrCode(text, label) {
  const code = (await import("../vendor/qrcode-generator-2.0.4.js")).default(0, "L");
  code.addData(text);
  code.make();
  const places = [...Array(code.getModuleCount()).keys()];
  const dark = places.flatMap((y) => places.filter((x) => code.isDark(y, x)).map((x) => `M${x} ${y}h1v1h-1z`));
  const side = places.length + 2 * MARGIN;
  return svg(
    "svg.qr",
    { viewBox: `${-MARGIN} ${-MARGIN} ${side} ${side}`, role: "img", "aria-label": label },
    svg("path", { d: dark.join("") }),
  );
}
