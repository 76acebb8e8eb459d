// Gives Midscene one task on the current display, with its default settings and its cache on.
// It prints how many milliseconds the task took, without starting Node.js or connecting.
const { agentFromComputer } = require("@midscene/computer");

/** @param {string} task @returns {Promise<void>} */
async function main(task) {
  const agent = await agentFromComputer({ cache: { id: "bench" }, replanningCycleLimit: 1000 });
  const began = performance.now();
  await agent.aiAct(task);
  const took = Math.round(performance.now() - began);
  await agent.destroy();
  console.log(`task took ${took}ms`);
}

main(process.argv[2]).then(
  () => process.exit(0),
  (/** @type {unknown} */ error) => {
    console.error(error);
    process.exit(1);
  },
);
