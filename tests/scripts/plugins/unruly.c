/* A plug-in that goes wrong on demand. How it loads is up to the text in a file named as its own is, with ".how" after
 * it, so that one library can play every part. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <ghostlight_plugin.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char how[64];

static int is(const char* word) { return strcmp(how, word) == 0; }

static void hang(void) {
    for (;;) {
        pause();
    }
}

__attribute__((constructor)) static void load(void) {
    Dl_info self;
    char name[4200];
    dladdr(how, &self);
    snprintf(name, sizeof name, "%s.how", self.dli_fname);
    FILE* file = fopen(name, "r");
    if (file != NULL) {
        how[fread(how, 1, sizeof how - 1, file)] = 0;
        fclose(file);
    }
    puts("noise from a plug-in");
    fflush(stdout);
    if (is("crash")) {
        raise(SIGSEGV);
    } else if (is("exit")) {
        exit(0);
    } else if (is("hang")) {
        hang();
    }
}

enum { none, refuse, crash, stall, stray, silent, huge };
static const char* const modes[] = {"none", "refuse", "crash", "stall", "stray", "silent", "huge", NULL};

static GhostlightPin inputs[] = {
    {.name = "mode", .type = GHOSTLIGHT_ENUM, .choices = modes},
    {.name = "words", .type = GHOSTLIGHT_STRING, .spread = 1, .text = "hello"},
};
static const GhostlightPin outputs[] = {
    {.name = "count"},
    {.name = "last", .type = GHOSTLIGHT_STRING},
    {.name = "beat"},
};

static const char* run(GhostlightCall* call) {
    const int mode = (int)call->inputs[0].numbers[0];
    double* count = call->state(call, sizeof(double));
    *count += 1;
    if (*call->local == NULL) {
        *call->local = malloc(1);
    }
    if (mode == refuse) {
        return "it was told to refuse";
    } else if (mode == crash) {
        raise(SIGSEGV);
    } else if (mode == stall) {
        hang();
    } else if (mode == silent || (mode == stray && call->numbers(call, 9, 1) == NULL) ||
               (mode == huge && call->numbers(call, 0, (size_t)1 << 40) == NULL)) {
        return NULL;
    }
    size_t size = 0;
    const char* last = ghostlight_string(&call->inputs[1], call->inputs[1].count - 1, &size);
    *call->numbers(call, 0, 1) = *count;
    call->string(call, 1, last, size);
    *call->numbers(call, 2, 1) = call->clock.beat;
    return NULL;
}

static void release(void* local) {
    fputs("released\n", stderr);
    free(local);
}

const GhostlightPlugin* ghostlight_plugin(void) {
    static GhostlightNode node = {"test.unruly", "Goes wrong.", inputs, 2, outputs, 3, 1, run, release};
    static GhostlightPlugin plugin = {GHOSTLIGHT_PLUGIN_VERSION, &node, 1};
    plugin.version += is("version");
    node.name = is("clash") ? "math.add" : (is("nameless") ? NULL : node.name);
    node.run = is("idle") ? NULL : run;
    node.inputs = is("unlisted") ? NULL : (is("wild") ? (const GhostlightPin*)8 : inputs);
    inputs[0].choices = is("choiceless") ? NULL : modes;
    inputs[1].name = is("twice") ? "mode" : "words";
    inputs[1].type = is("type") ? 99 : (is("image") ? GHOSTLIGHT_IMAGE : GHOSTLIGHT_STRING);
    return is("null") ? NULL : &plugin;
}
