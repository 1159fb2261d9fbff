// The second page: starts its panels, the first one first.

import { sleep } from "./api.js";
import { backup } from "./backup.js";
import { compare } from "./compare.js";
import { day } from "./day.js";
import { policy } from "./policy.js";
import { Solver } from "./solver.js";
import { follow } from "./sources.js";
import { grid, poisson } from "./world.js";

const { panel: value } = new Solver("value", (frame) => {
  value.show(frame, frame.finished ? "finished" : frame.run.sweeps ? "moving" : "start");
});

await Promise.race([grid.refresh(), sleep(1000)]);
await new Promise(requestAnimationFrame);
const rest = [poisson, day, backup, policy, value, compare];
await follow([grid, ...rest]);
for (const panel of rest) panel.refresh();
