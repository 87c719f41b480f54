// Times litegraph.js on graph.py's workload: node litegraph.js LIBRARY CHAINS FRAMES ROUNDS
const library = process.argv[2];
const [chains, frames, rounds] = process.argv.slice(3).map(Number);
const { LiteGraph, LGraph } = require(library);

let frame = 0;
// Nodes that do one thing each, which is less work than the library's own math/operation does.
const steps = [
  function () { this.setOutputData(0, this.getInputData(0) + 1.5); },
  function () { this.setOutputData(0, this.getInputData(0) * 0.999); },
  function () { this.setOutputData(0, Math.max(this.getInputData(0), -1)); },
  function () { this.setOutputData(0, this.getInputData(0) - 0.25); },
  function () { this.setOutputData(0, frame + this.chain); },
];
steps.forEach((step, index) => {
  function Step() {
    this.addInput("x", "number");
    this.addOutput("out", "number");
  }
  Step.prototype.onExecute = step;
  LiteGraph.registerNodeType(`bench/${index}`, Step);
});

LiteGraph.MAX_NUMBER_OF_NODES = Infinity;
const graph = new LGraph();
graph.updateExecutionOrder = () => {}; // Otherwise each new node and wire sorts the whole graph.
const ends = [];
for (let chain = 0; chain < chains; chain++) {
  let previous = null;
  for (let depth = 0; depth < 100; depth++) {
    const node = LiteGraph.createNode(`bench/${depth === 0 ? 4 : depth % 4}`);
    node.chain = chain;
    graph.add(node);
    previous?.connect(0, node, 0);
    previous = node;
  }
  ends.push(previous);
}
LGraph.prototype.updateExecutionOrder.call(graph);

// A large graph takes half a second a frame, so only the last frames are run: about a million nodes' worth.
const timed = Math.min(frames, Math.ceil(10000 / chains));
let quickest = Infinity;
for (let round = 0; round < rounds; round++) {
  const start = performance.now();
  for (frame = frames - timed; frame < frames; frame++) {
    graph.runStep(1, true);
  }
  quickest = Math.min(quickest, performance.now() - start);
}
const name = `litegraph.js ${require(`${library}/package.json`).version}`;
const check = ends.reduce((sum, node) => sum + node.getOutputData(0), 0);
console.log(JSON.stringify({ name, ms: quickest / timed, check }));
