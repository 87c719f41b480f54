// What a hardened pass and its runner agree on. Times are in ticks: see `clock_shift` and `count_tick_ns`.
#ifndef SHADER_SPIRV_FRAME_H
#define SHADER_SPIRV_FRAME_H

#include "gpu/shared.h"

SHARED_BEGIN(ghost::shader)

// Operations between two looks at the deadline: 256 rounds of a loop of ordinary weight.
const uint quantum = 65536;
// A tick is the device clock's, shifted right by this, so that 31 bits hold half an hour.
const uint clock_shift = 10;
// With no clock, work is counted in ticks of this length.
const uint count_tick_ns = 16;

// Bindings, counted from EffectPass::bindings.
const uint verdict_binding = 0, ledger_binding = 1, drawn_binding = 2, direct_binding = 3;

// The workgroup of a fragment shader that runs as compute.
const uint tile_width = 16, tile_height = 8;
// Workgroups a side of the passes that run only after a cut.
const uint mend_groups = 32;

// A painting's verdict starts with the workgroup counts of the passes that mend it, which are 0 unless it was cut.
const uint verdict_words = 4;
// Then comes one of these for each pass. All start at 0.
struct Stamp {
    uint start;
    uint deadline;
    uint elapsed;
    uint work; // The time, if there is no clock; a recent one, if the clock is narrow.
};

const uint flag_direct = 1; // The colour goes straight to the node's picture.
const uint flag_opaque = 2;
const uint flag_flip = 4;
const uint flag_keeps = 8; // A discarded pixel is not written.
const uint flag_data = 16; // The node's picture is the shader's numbers, unconverted.

struct PassConstants {
    uvec2 size;
    uint first_row;
    uint face;
    uint flags;

    uint stamp;
    // Leaders look at the deadline as they start, and keep the pass's account. They are the pixels, or the first
    // invocations of the workgroups, that have none of these bits in a coordinate.
    uint leader_mask;
    // The pass may take what the frame's other passes have left of `allowance`, but at least `usual` and at most
    // `most`.
    uint allowance;
    uint usual;
    uint most;

    // With no clock:
    uint quantum_ticks; // What a quantum of one invocation adds to the time.
    uint cost;          // Hardened::cost.
    float leader_ticks; // What an operation of a leader adds, for all whom it stands for.
};

SHARED_END
#endif
