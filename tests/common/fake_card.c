// A Vulkan driver that wraps Mesa's software one, and passes for a graphics card with the flaws that a test asks for.
//
// FAKE_KIND        1 for an integrated card, and 2 for a discrete one.
// FAKE_FLAW        What it does with a kernel: "refuse" it, "miscompute" it, or "crash".
// FAKE_EVERY       If set, the flaw touches every kernel. Otherwise it touches those that shuffle within a subgroup.
// FAKE_SOLIDS      If set, it touches only the kernels of three dimensions.
// FAKE_ONE_DEVICE  If set, it gives no device while another lives, as DirectX 12 does after a reset.
// FAKE_NOTE        A file that gets a line each time that the flaw shows.
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void (*Function)(void);
typedef Function (*Lookup)(void *, const char *);
typedef struct { uint32_t api, driver, vendor, device, kind; char name[256]; } Properties;
typedef struct { uint32_t type; void *next; Properties properties; } Properties2;
typedef struct { uint32_t type; void *next; uint32_t flags; size_t bytes; const uint32_t *code; } ModuleInfo;

enum { SPIRV_HEADER_WORDS = 5, OP_ENTRY_POINT = 15, OP_BITWISE_OR = 197, OP_BITWISE_XOR = 198, OP_SHUFFLE = 345 };
enum { OP_TYPE_IMAGE = 25, COMPUTE_SHADER = 5 };
enum { VK_ERROR_INITIALIZATION_FAILED = -3, VK_ERROR_UNKNOWN = -13 };

static void (*real_properties)(void *, Properties *);
static void (*real_properties2)(void *, Properties2 *);
static int (*real_module)(void *, const ModuleInfo *, void *, uint64_t *);
static int (*real_pipelines)(void *, uint64_t, uint32_t, void *, void *, uint64_t *);
static int (*real_create_device)(void *, void *, void *, void **);
static void (*real_destroy_device)(void *, void *);
static Lookup real_device_lookup;

static _Thread_local int is_last_module_touched;
static atomic_int devices;

static void *real(const char *name) { return dlsym(dlopen("libvulkan_lvp.so", RTLD_NOW), name); }

// Whether the module that this thread made last meets this flaw.
static int meets(const char *flaw) {
    const char *chosen = getenv("FAKE_FLAW"), *path = getenv("FAKE_NOTE");
    if (!is_last_module_touched || !chosen || strcmp(chosen, flaw)) return 0;
    FILE *note = path ? fopen(path, "a") : NULL;
    if (note) {
        fprintf(note, "%s\n", flaw);
        fclose(note);
    }
    return 1;
}

static void disguise(Properties *properties) {
    properties->kind = atoi(getenv("FAKE_KIND"));
    strcpy(properties->name, "Fake card");
}

static void properties(void *adapter, Properties *out) {
    real_properties(adapter, out);
    disguise(out);
}

static void properties2(void *adapter, Properties2 *out) {
    real_properties2(adapter, out);
    disguise(&out->properties);
}

static int module(void *device, const ModuleInfo *info, void *allocator, uint64_t *out) {
    size_t words = info->bytes / 4;
    uint32_t *code = memcpy(malloc(info->bytes), info->code, info->bytes);
    is_last_module_touched = 0;
    for (size_t at = SPIRV_HEADER_WORDS; at < words; at += code[at] >> 16) {
        uint32_t operation = code[at] & 0xffff;
        int is_kernel = operation == OP_ENTRY_POINT && code[at + 1] == COMPUTE_SHADER;
        int has_layers = operation == OP_TYPE_IMAGE && code[at + 5] == 1;
        if (getenv("FAKE_SOLIDS")) is_last_module_touched |= has_layers;
        else is_last_module_touched |= operation == OP_SHUFFLE || (is_kernel && getenv("FAKE_EVERY"));
    }
    if (meets("miscompute")) {
        for (size_t at = SPIRV_HEADER_WORDS; at < words; at += code[at] >> 16)
            if ((code[at] & 0xffff) == OP_BITWISE_XOR) code[at] = (code[at] & 0xffff0000) | OP_BITWISE_OR;
    }
    ModuleInfo changed = *info;
    changed.code = code;
    int result = real_module(device, &changed, allocator, out);
    free(code);
    return result;
}

static int pipelines(void *device, uint64_t cache, uint32_t count, void *infos, void *allocator, uint64_t *out) {
    if (meets("crash")) abort();
    if (!meets("refuse")) return real_pipelines(device, cache, count, infos, allocator, out);
    *out = 0;
    return VK_ERROR_UNKNOWN;
}

static int create_device(void *adapter, void *info, void *allocator, void **out) {
    if (getenv("FAKE_ONE_DEVICE") && devices > 0) return VK_ERROR_INITIALIZATION_FAILED;
    devices++;
    return real_create_device(adapter, info, allocator, out);
}

static void destroy_device(void *device, void *allocator) {
    real_destroy_device(device, allocator);
    devices--;
}

static Function wrap(Function found, const char *name);
static Function device_lookup(void *device, const char *name) { return wrap(real_device_lookup(device, name), name); }

static Function wrap(Function found, const char *name) {
#define REPLACE(wanted, ours) \
    if (found && !strcmp(name, wanted)) return real_##ours = (void *)found, (Function)ours;
    REPLACE("vkGetPhysicalDeviceProperties", properties)
    REPLACE("vkGetPhysicalDeviceProperties2", properties2)
    REPLACE("vkGetPhysicalDeviceProperties2KHR", properties2)
    REPLACE("vkGetDeviceProcAddr", device_lookup)
    REPLACE("vkCreateShaderModule", module)
    REPLACE("vkCreateComputePipelines", pipelines)
    REPLACE("vkCreateDevice", create_device)
    REPLACE("vkDestroyDevice", destroy_device)
    return found;
}

Function vk_icdGetInstanceProcAddr(void *instance, const char *name) {
    return wrap(((Lookup)real("vk_icdGetInstanceProcAddr"))(instance, name), name);
}

int vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    return ((int (*)(uint32_t *))real("vk_icdNegotiateLoaderICDInterfaceVersion"))(version);
}
