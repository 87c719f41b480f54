/* Two nodes: a counter with state, and a cellular automaton drawn on the CPU.
 *
 *     cc -shared -fPIC -O2 -I PREFIX/include automaton.c -o automaton.so
 *     ghostlight play automaton.json --plugins .
 */
#include <ghostlight_plugin.h>

#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

static const GhostlightPin tally_inputs[] = {
    {.name = "add", .type = GHOSTLIGHT_TRIGGER},
    {.name = "step", .value = {1}, .spread = 1},
};
static const GhostlightPin tally_outputs[] = {{.name = "out", .spread = 1}};

static const char* tally(GhostlightCall* call) {
    const GhostlightInput* steps = &call->inputs[1];
    double* sums = call->state(call, steps->count * sizeof(double));
    double* out = call->numbers(call, 0, steps->count);
    for (uint32_t index = 0; sums != NULL && out != NULL && index < steps->count; ++index) {
        out[index] = sums[index] += call->inputs[0].numbers[0] * steps->numbers[index];
    }
    return NULL;
}

enum { columns = 160, rows = 90 };

static const GhostlightPin automaton_inputs[] = {
    {.name = "rule", .type = GHOSTLIGHT_INTEGER, .value = {30}, .high = 255, .doc = "Wolfram's number for it"},
    {.name = "skip", .type = GHOSTLIGHT_INTEGER, .high = 1000, .doc = "Generations before the top row"},
    {.name = "color", .type = GHOSTLIGHT_COLOR, .value = {1, 1, 1, 1}},
};
static const GhostlightPin automaton_outputs[] = {{.name = "out", .type = GHOSTLIGHT_IMAGE}};

static uint8_t level(double share) { return (uint8_t)(share >= 1 ? 255 : (share > 0 ? share * 255 + 0.5 : 0)); }

static const char* automaton(GhostlightCall* call) {
    const double rule = call->inputs[0].numbers[0];
    const double skip = call->inputs[1].numbers[0];
    if (!(rule >= 0 && rule <= 255 && skip >= 0 && skip <= 10000)) {
        return "rule must be from 0 to 255, and skip from 0 to 10000";
    }
    uint8_t* pixel = call->pixels(call, 0, columns, rows);
    uint8_t cells[2][columns] = {{0}};
    cells[0][columns / 2] = 1;
    for (int generation = 0; pixel != NULL && generation < (int)skip + rows; ++generation) {
        const uint8_t* now = cells[generation % 2];
        for (int x = 0; x < columns; ++x) {
            const int around = now[(x + columns - 1) % columns] * 4 + now[x] * 2 + now[(x + 1) % columns];
            cells[1 - generation % 2][x] = (uint8_t)(((int)rule >> around) & 1);
            for (int channel = 0; generation >= (int)skip && channel < 4; ++channel) {
                *pixel++ = now[x] ? level(call->inputs[2].numbers[channel]) : 0;
            }
        }
    }
    return NULL;
}

static const GhostlightNode nodes[] = {
    {.name = "example.tally",
     .doc = "Adds each step to its own sum whenever the trigger fires.",
     .inputs = tally_inputs,
     .input_count = COUNT(tally_inputs),
     .outputs = tally_outputs,
     .output_count = COUNT(tally_outputs),
     .run = tally},
    {.name = "example.automaton",
     .doc = "An elementary cellular automaton, one generation to a row.",
     .inputs = automaton_inputs,
     .input_count = COUNT(automaton_inputs),
     .outputs = automaton_outputs,
     .output_count = COUNT(automaton_outputs),
     .run = automaton},
};

const GhostlightPlugin* ghostlight_plugin(void) {
    static const GhostlightPlugin plugin = {GHOSTLIGHT_PLUGIN_VERSION, nodes, COUNT(nodes)};
    return &plugin;
}
