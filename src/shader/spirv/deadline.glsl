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
    return (clock.x >> clock_shift) | (clock.y << (32 - clock_shift));
}

uint first_look;

bool lasts_alone(const uint now) {
    first_look = first_look == 0 ? now | 1 : first_look;
    return int(now - first_look) > int(constants.most);
}
#else
uint read_time(const uint work) { return work == 0 ? STAMP.work : atomicAdd(STAMP.work, work) + work; }

// One invocation is slow however few others there are: about this for a quantum.
const uint lone_quantum_ticks = 50000 / count_tick_ns;
uint lone_ticks;

bool lasts_alone(const uint now) { return lone_ticks > constants.most; }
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
        // A lane that only fills a vector may see nothing of memory, and must end all the same.
        stopped = lasts_alone(now) || mend[0] != 0;
        return;
    }
    stopped = int(now - deadline) > 0;
#ifdef COUNT
    stopped = stopped || lasts_alone(now);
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
