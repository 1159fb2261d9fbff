// The second page.

import { backup } from "./backup.js";
import { compare } from "./compare.js";
import { day } from "./day.js";
import { policy } from "./policy.js";
import { Solver, ending } from "./solver.js";
import { follow } from "./sources.js";
import { grid, poisson } from "./world.js";

const { panel: value } = new Solver("value", (frame) => {
  value.show(frame, ...(ending(frame) ?? [frame.step.sweeps ? "moving" : "start"]));
});

follow(grid, poisson, day, backup, policy, value, compare);
