// The deadline checks. Time is the device's clock with CLOCK, and with COUNT an estimate from the work that is done.

layout(binding = verdict_binding, scalar) coherent volatile buffer Verdict {
    uint mend[verdict_words];
    Stamp stamps[];
};
// What the guarded passes of all nodes have taken of this frame. They run one after another.
layout(binding = ledger_binding, scalar) coherent volatile buffer Ledger { uint spent; };

#define STAMP stamps[constants.stamp]

const uint long_ago = 1u << 20;

#ifdef CLOCK
uint read_time(const uint work) {
    const uvec2 clock = clockRealtime2x32EXT();
    const uint now = (clock.x >> clock_shift) | (clock.y << (32 - clock_shift));
    if (clock.y != 0) {
        return now;
    }
    // lavapipe's clock has no high half, and so starts again every 4.3 s. It is counted on from a recent reading.
    if (STAMP.work == 0) {
        atomicCompSwap(STAMP.work, 0, now | 1);
    }
    const uint noted = STAMP.work;
    const uint recent = noted == 0 ? now : noted;
    const int since = int((now - recent) << clock_shift) >> clock_shift;
    if (since > 1 << (28 - clock_shift)) {
        STAMP.work = (recent + since) | 1;
    }
    return recent + since;
}
#else
uint read_time(const uint work) { return work == 0 ? STAMP.work : atomicAdd(STAMP.work, work) + work; }

// One invocation is slow however few others there are: about this for a quantum.
const uint lone_quantum_ticks = 50000 / count_tick_ns;
uint lone_ticks;
#endif

// Times are made odd, since 0 stands for none.
void begin(const uint now) {
    const uint earlier = atomicCompSwap(STAMP.start, 0, now | 1);
    const uint start = earlier == 0 ? now | 1 : earlier;
    const uint left = constants.allowance - min(spent, constants.allowance);
    const uint grant = min(max(left, constants.usual), constants.most);
    atomicCompSwap(STAMP.deadline, 0, (mend[0] != 0 ? start - long_ago : start + grant) | 1);
}

void charge(const uint now) {
    const uint elapsed = max(int(now - STAMP.start), 0);
    const uint before = atomicMax(STAMP.elapsed, elapsed);
    if (elapsed > before) {
        atomicAdd(spent, elapsed - before);
    }
}

// Sets `stopped` if the time is up. A helper invocation's atomics do nothing, so no answer of theirs is believed.
void look(const uint work) {
    const uint deadline = STAMP.deadline;
    const uint now = read_time(work);
    if (deadline == 0) {
        begin(now);
        stopped = mend[0] != 0;
        return;
    }
    stopped = int(now - deadline) > 0;
#ifdef COUNT
    stopped = stopped || lone_ticks > constants.most;
#endif
    if (stopped && mend[0] == 0) {
        mend[0] = mend[1] = mend_groups;
        mend[2] = 1;
        STAMP.deadline = (now - long_ago) | 1;
        charge(now);
    }
}

bool admit(const bool leader) {
    fuel = int(quantum);
    if (leader) {
        look(0);
    } else {
        stopped = mend[0] != 0;
    }
    return !stopped;
}

// A loop calls this when `fuel` is below 0, and ends if it returns true.
bool refuel() {
    if (!stopped) {
#ifdef COUNT
        lone_ticks += lone_quantum_ticks;
#endif
        look(constants.quantum_ticks);
        fuel = stopped ? -1 : int(quantum);
    }
    return stopped;
}

void account(const bool leader) {
    if (leader && STAMP.start != 0) {
        const uint unpaid = quantum - max(fuel, 0) + constants.cost;
        charge(read_time(mend[0] != 0 ? 0 : uint(float(unpaid) * constants.leader_ticks)));
    }
}
