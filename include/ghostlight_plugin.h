/* Native nodes for Ghostlight, in C99 or C++. A plug-in is a shared library that defines `ghostlight_plugin` and links
 * against nothing of Ghostlight's. docs/plugins.md is the manual. */
#ifndef GHOSTLIGHT_PLUGIN_H
#define GHOSTLIGHT_PLUGIN_H

/* NOLINTBEGIN: this is C */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Changes whenever anything in this file does. */
#define GHOSTLIGHT_PLUGIN_VERSION 1

typedef enum GhostlightType {
    GHOSTLIGHT_NUMBER,
    GHOSTLIGHT_INTEGER,
    GHOSTLIGHT_BOOLEAN, /* 0 or 1. */
    GHOSTLIGHT_TRIGGER, /* 1 on each frame that it fires. */
    GHOSTLIGHT_ENUM,    /* The index of a choice. Inputs only. */
    GHOSTLIGHT_VEC2,
    GHOSTLIGHT_VEC3,
    GHOSTLIGHT_VEC4,
    GHOSTLIGHT_COLOR,  /* Four numbers from 0 to 1: sRGB, with straight alpha. */
    GHOSTLIGHT_MATRIX, /* 16 numbers, column after column. */
    GHOSTLIGHT_STRING,
    GHOSTLIGHT_IMAGE /* Outputs only. */
} GhostlightType;

/* Whatever is left at zero is not used. */
typedef struct GhostlightPin {
    const char* name;
    uint32_t type;              /* A GhostlightType. */
    uint32_t spread;            /* If not 0, it carries any number of elements, even none. Otherwise exactly one. */
    double value[4];            /* An input's default. A matrix's is the identity. */
    const char* text;           /* The default of a string. */
    const char* const* choices; /* Of an enum, ending in NULL. */
    double low, high;           /* The span of a slider. Values are not held to it. */
    const char* doc;
} GhostlightPin;

typedef struct GhostlightInput {
    const double* numbers; /* `width` for each element. */
    const char* text;      /* For `ghostlight_string`. */
    uint32_t count;
    uint32_t width;
} GhostlightInput;

/* One element of a string input: UTF-8, with no NUL at its end. */
static inline const char* ghostlight_string(const GhostlightInput* input, uint32_t index, size_t* size) {
    const size_t begin = index == 0 ? 0 : (size_t)input->numbers[index - 1];
    *size = (size_t)input->numbers[index] - begin;
    return input->text + begin;
}

typedef struct GhostlightClock {
    int64_t frame;     /* How many frames ran before this one. */
    double seconds;    /* The show's position. */
    double delta;      /* Seconds since the frame before. */
    double beat;       /* Its fraction is the phase. */
    double beat_delta; /* Beats since the frame before. */
    double tempo;      /* Beats a minute. */
} GhostlightClock;

/* One call of a node. Nothing that it points to, or that its functions return, lasts beyond the call. A function that
 * returns NULL or 0 has failed, and so has the call, with a message: return from it. */
typedef struct GhostlightCall GhostlightCall;
struct GhostlightCall {
    const GhostlightInput* inputs; /* In the order of the pins. */
    GhostlightClock clock;
    uint32_t held; /* The frame is only being drawn again. */
    /* NULL at first, and then whatever this node of the show last put there: for what can be made again, such as a
     * cache. It is lost when the engine restarts. */
    void** local;

    /* The node's state, cut or grown to `size` bytes, with zeros in what is new. It is copied and compared as bytes,
     * so it must hold no pointers. */
    void* (*state)(GhostlightCall* call, size_t size);
    /* Makes an output `count` elements long, and returns their numbers, all 0. */
    double* (*numbers)(GhostlightCall* call, uint32_t output, size_t count);
    /* Adds an element to a string output. */
    int (*string)(GhostlightCall* call, uint32_t output, const char* text, size_t size);
    /* The pixels of an image output, all 0: red, green, blue and alpha, sRGB with straight alpha, top row first. */
    uint8_t* (*pixels)(GhostlightCall* call, uint32_t output, uint32_t width, uint32_t height);
};

typedef struct GhostlightNode {
    const char* name; /* "family.name" */
    const char* doc;
    const GhostlightPin* inputs;
    uint32_t input_count;
    const GhostlightPin* outputs;
    uint32_t output_count;
    /* If not 0, it runs on every frame. Otherwise it sleeps while its inputs and state stand still, and should read
     * nothing of the clock but `delta` and `beat_delta`. */
    uint32_t every_frame;
    /* Computes the outputs and the next state. It may be called many times for one frame, each time from the state with
     * which the frame began. Returns NULL, or why it failed; the outputs and the state then stay as they were. */
    const char* (*run)(GhostlightCall* call);
    /* Called with a `local` that is not NULL, when its node goes. May be NULL. */
    void (*release)(void* local);
} GhostlightNode;

typedef struct GhostlightPlugin {
    uint32_t version; /* GHOSTLIGHT_PLUGIN_VERSION */
    const GhostlightNode* nodes;
    uint32_t node_count;
} GhostlightPlugin;

/* What it returns must last, and be the same in every process. */
__attribute__((visibility("default"))) const GhostlightPlugin* ghostlight_plugin(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif
