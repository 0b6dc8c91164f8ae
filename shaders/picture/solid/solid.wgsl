// What the three-dimensional views share: the camera, the lights, the floor, and adding one sample to a picture.
// Light here is true light, in any theme.

struct RayScene {
    clay: array<vec4f, 4>,
    background: vec4f,
    accent: vec4f,
    eye: vec4f,
    // The ray through the target's top left, and its steps from one pixel to the next.
    corner: vec4f,
    right: vec4f,
    down: vec4f,
    sun: vec4f,
    // The middle of the pool of light on the floor, and its radius.
    floor: vec4f,
    // Where this sample lies in its pixel, and on the sun.
    in_pixel: vec2f,
    on_sun: vec2f,
    // Of this sample in the picture so far.
    share: f32,
    is_negative: f32,
    // From 0, where the world is as in the flat view, to 1.
    depth: f32,
    unused: f32,
}

@group(0) @binding(0) var<uniform> scene: RayScene;
@group(0) @binding(1) var so_far: texture_2d<f32>;

const TAU = 6.2831853;

fn pixel_angle() -> f32 {
    return length(scene.right.xyz);
}

// Each pixel turns the samples of the sun its own way, so that a shadow's edge has no steps.
fn towards_sun(pixel: vec2f) -> vec3f {
    let angle = TAU * dither(pixel) * (255.0 / 0.96);
    let offset = mat2x2(cos(angle), sin(angle), -sin(angle), cos(angle)) * scene.on_sun;
    let across = normalize(vec3f(-scene.sun.y, scene.sun.x, 0.0));
    return normalize(scene.sun.xyz + offset.x * across + offset.y * cross(scene.sun.xyz, across));
}

// `along` goes from 0, the coolest, to 1.
fn clay(along: f32) -> vec3f {
    var colour = sqrt(scene.clay[0].rgb);
    for (var i = 0u; i < 3; i++) { // unroll
        colour = mix(colour, sqrt(scene.clay[i + 1u].rgb), saturate(3.0 * along - f32(i)));
    }
    return light_of(colour);
}

// The light that falls on a surface. `sunny` and `open` are how much of the sun and of the sky it sees.
fn lighting(normal: vec3f, sunny: f32, open: f32) -> vec3f {
    let sun = vec3f(1.0, 0.93, 0.82) * saturate(dot(normal, scene.sun.xyz)) * sunny;
    let sky = vec3f(0.72, 0.82, 1.0) * (0.3 + 0.12 * normal.z + 0.16 * scene.is_negative);
    return sun * mix(0.55, 1.0, open) * mix(1.05, 0.8, scene.is_negative) + sky * open;
}

fn shine(normal: vec3f, ray: vec3f, sharpness: f32) -> f32 {
    return pow(saturate(dot(normal, normalize(scene.sun.xyz - ray))), sharpness);
}

// Below 0 if the ray never comes to it.
fn distance_to_floor(ray: vec3f) -> f32 {
    return select(-1.0, (scene.floor.z - scene.eye.z) / min(ray.z, -1e-4), scene.eye.z > scene.floor.z);
}

// It fades into the background, so that the picture has no horizon.
fn floor_light(at: vec3f, lit: f32) -> vec3f {
    let out = length(at.xy - scene.floor.xy) / scene.floor.w;
    let pool = exp(-out * out) * scene.depth;
    let on_dark = scene.background.rgb + pool * mix(0.1, 1.0, lit) * (0.045 * clay(0.25) + 0.005);
    let on_light = scene.background.rgb * mix(vec3f(1.0), vec3f(0.46, 0.5, 0.62), saturate(1.6 * pool) * (1.0 - lit));
    return mix(on_dark, on_light, scene.is_negative);
}

// What is too bright turns towards white, and is not cut off.
fn developed(light: vec3f) -> vec3f {
    let over = max(max(max(light.r, light.g), light.b) - 1.0, 0.0);
    return saturate(mix(light / (1.0 + over), vec3f(1.0), over / (over + 2.5)));
}

fn stored(colour: vec3f) -> vec3f {
    return mix(colour, 1.0 - colour, scene.is_negative);
}

@fragment
fn sample(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let at = pixel.xy + scene.in_pixel;
    let ray = normalize(scene.corner.xyz + at.x * scene.right.xyz + at.y * scene.down.xyz);
    let before = light_of(stored(textureLoad(so_far, vec2i(pixel.xy), 0).rgb));
    let light = mix(before, developed(light_along(ray, pixel.xy)), scene.share);
    return vec4f(stored(sqrt(light)) + dither(pixel.yx + 40.0 * scene.in_pixel), 1.0);
}
