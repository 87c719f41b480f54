// Drives the program named on the command line with the official clients, in each version over each transport.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";

const program = process.argv[2];
assert(process.env.GHOSTLIGHT_MCP_CLIENTS, "run this through ./dev test, which installs the clients");
const load = createRequire(join(process.env.GHOSTLIGHT_MCP_CLIENTS, "package.json"));

const home = mkdtempSync(join(tmpdir(), "ghostlight-"));
after(() => rmSync(home, { recursive: true }));
const env = { ...process.env, XDG_CACHE_HOME: join(home, "cache"), XDG_STATE_HOME: join(home, "state") };

const newer = {
  ...load("@modelcontextprotocol/client"),
  ...load("@modelcontextprotocol/client/stdio"),
  updated: "notifications/resources/updated",
};
const older = {
  ...load("@modelcontextprotocol/sdk/client/index.js"),
  ...load("@modelcontextprotocol/sdk/client/stdio.js"),
  ...load("@modelcontextprotocol/sdk/client/streamableHttp.js"),
  updated: load("@modelcontextprotocol/sdk/types.js").ResourceUpdatedNotificationSchema,
};
const cases = [
  ["client", newer, "2026-07-28", { versionNegotiation: { mode: "auto" } }],
  ["client", newer, "2025-11-25", { supportedProtocolVersions: ["2025-11-25"] }],
  ["client", newer, "2025-06-18", { supportedProtocolVersions: ["2025-06-18"] }],
  ["sdk", older, "2025-11-25", {}],
];

const transports = {
  stdio: (library, args) => new library.StdioClientTransport({ command: program, args: [...args, "stdio"], env }),
  async http(library, args, context) {
    const host = spawn(program, [...args, "0"], { env, stdio: ["ignore", "inherit", "pipe"] });
    const exited = once(host, "exit");
    context.after(async () => {
      host.kill();
      await exited;
    });
    const [line] = await once(createInterface(host.stderr), "line");
    const token = readFileSync(join(env.XDG_STATE_HOME, "ghostlight/token"), "utf8");
    return new library.StreamableHTTPClientTransport(new URL(line.match(/http:\S+/)[0]), {
      requestInit: { headers: { Authorization: `Bearer ${token}` } },
    });
  },
};

async function buildAShow(client, library, stateless) {
  const call = async (name, args) => {
    const result = await client.callTool({ name, arguments: args });
    assert(!result.isError, result.content[0].text);
    assert.deepEqual(JSON.parse(result.content.at(-1).text), result.structuredContent);
    return result;
  };
  assert.match(client.getInstructions(), /show_patch/);
  const { tools } = await client.listTools();
  assert.deepEqual(tools.find((tool) => tool.name === "show_patch").inputSchema.required, ["patch"]);
  assert.match((await call("node_types", { type: "image.solid" })).content[0].text, /color/);

  const uri = "ghostlight://show";
  assert((await client.listResources()).resources.some((resource) => resource.uri === uri));
  assert.deepEqual((await client.listResourceTemplates()).resourceTemplates, []);
  const notified = new Promise((resolve) => client.setNotificationHandler(library.updated, resolve));
  const subscription = await (stateless ? client.listen({ resourceSubscriptions: [uri] }) : client.subscribeResource({ uri }));

  const patch = [
    { op: "add", path: "/size", value: [48, 32] },
    { op: "add", path: "/nodes/red", value: { type: "image.solid", inputs: { color: [1, 0, 0, 1] } } },
    { op: "add", path: "/output", value: "red" },
  ];
  await call("show_patch", { patch });
  assert.equal((await notified).params.uri, uri);
  assert.equal(JSON.parse((await client.readResource({ uri })).contents[0].text).value.output, "red");
  await (stateless ? subscription.close() : client.unsubscribeResource({ uri }));

  assert.equal((await call("clock_step", { frames: 3 })).structuredContent.frame, 3);
  const [image] = (await call("screenshot")).content;
  const png = Buffer.from(image.data, "base64");
  assert.deepEqual(
    [image.mimeType, png.toString("latin1", 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)],
    ["image/png", "PNG", 48, 32],
  );

  const refused = await client.callTool({ name: "pin_get", arguments: { pin: "nowhere.out" } });
  assert(refused.isError);
  assert.match(refused.content[0].text, /nowhere/);
  await assert.rejects(client.callTool({ name: "statos" }), { code: -32602 });

  await call("undo");
  assert.deepEqual((await call("show_get", { path: "/nodes" })).structuredContent.value, {});
  return call;
}

for (const [name, library, version, options] of cases) {
  for (const [over, makeTransport] of Object.entries(transports)) {
    test(`${name}, ${version}, ${over}`, { timeout: 120_000 }, async (context) => {
      const show = join(home, "show.json");
      writeFileSync(show, '{"ghostlight": 1, "nodes": {}}');
      const transport = await makeTransport(library, ["play", show, "--offscreen", "--paused", "--mcp"], context);
      const client = new library.Client({ name, version: "1" }, options);
      context.after(() => client.close());
      const errors = [];
      client.onerror = (error) => errors.push(error);
      await client.connect(transport);
      if (library === newer) assert.equal(client.getNegotiatedProtocolVersion(), version);
      const call = await buildAShow(client, library, version === "2026-07-28");
      assert.deepEqual(errors, []);
      await call("quit");
    });
  }
}
