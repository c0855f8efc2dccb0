// Reads one simulation a line, and prints each one's result on a line.
const { runSimulation } = require("@cloud-copilot/iam-simulate");

async function main() {
  for await (const line of require("node:readline").createInterface({ input: process.stdin })) {
    const answer = await runSimulation(JSON.parse(line), {});
    // A case that it refuses, or of which it drops a key, would prove nothing.
    const whole = answer.resultType === "single" && answer.result.ignoredContextKeys.length === 0;
    console.log(whole ? answer.overallResult : JSON.stringify(answer.errors ?? answer.result?.ignoredContextKeys));
  }
}

main();
