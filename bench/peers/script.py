"""Times the plain Lua interpreter, with no budget and no copying in or out, on a function over a list."""

import peer

PROGRAM = """
local function spread(x, t, out)
  local sin = math.sin
  for i = 1, #x do out[i] = sin(x[i] + t) * 0.5 + 0.25 end
end
local function one(inputs) return math.sin(inputs.x + inputs.t) * 0.5 + 0.25 end

local x, out, inputs, sum = {}, {}, {}, 0
for i = 1, count do x[i] = (i - 1) / math.max(count - 1, 1) end
local best, best_call = math.huge, math.huge
for _ = 1, rounds do
  local start = os.clock()
  for frame = 0, frames - 1 do spread(x, frame / 60, out) end
  best, start = math.min(best, os.clock() - start), os.clock()
  for i = 1, 1e6 do inputs.x, inputs.t = i % 1000, 1 one(inputs) end
  best_call = math.min(best_call, os.clock() - start)
end
for i = 1, count do sum = sum + out[i] end
print(string.format("%s %.17g %.17g %.17g", _VERSION:sub(5), best * 1000 / frames, sum, best_call))
"""


def main() -> None:
    options = peer.parse_options(count=100_000)
    settings = f"local count, frames, rounds = {options.count}, {options.frames}, {peer.ROUNDS}"
    version, ms, check, call_us = peer.run([peer.find_program("lua", "Lua"), "-e", settings + PROGRAM]).split()
    peer.report(f"Lua {version}", float(ms), float(check), call_us=float(call_us))


if __name__ == "__main__":
    main()
