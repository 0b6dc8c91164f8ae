// Decides how much of a new frame may be shown, so that no part of the screen swings in brightness three times a second.
//
// A swing in the direction of the last one is free. A swing back is held small until HOLD has passed since the last turn.

struct Zone {
    // The brightest or darkest that the zone has been since it last turned, and which of the two.
    extreme: f32,
    direction: f32,
    since_turn: f32,
    unused: f32,
}

struct Guard {
    // The share of the new frame to show.
    blend: f32,
    zones: array<Zone, ZONES>,
}

@group(0) @binding(0) var<storage> seconds: vec4f;
@group(0) @binding(1) var fresh: texture_2d<f32>;
@group(0) @binding(2) var shown: texture_2d<f32>;
@group(0) @binding(3) var<storage, read_write> guard: Guard;

// Nine parts of the screen, and the whole of it.
const ZONES = 10u;
const HOLD = 0.52;
// In relative luminance: half of the 10% that WCAG counts as a flash.
const SMALL_SWING = 0.05;
const SAMPLES = 512u;

var<workgroup> sums: array<vec2f, 64>;

fn luminance(colour: vec4f) -> f32 {
    return dot(colour.rgb * colour.rgb, vec3f(0.2126, 0.7152, 0.0722));
}

// Seven invocations share each of the nine parts, sampling on a sequence that falls in step with no pattern.
fn sample_part(invocation: u32) -> vec2f {
    let part = min(invocation / 7u, 8u);
    let size = vec2f(textureDimensions(fresh)) / 3.0;
    var sum = vec2f();
    for (var i = 0u; i < SAMPLES; i++) {
        let place = fract(f32(i * 7u + invocation % 7u) * vec2f(0.7548777, 0.5698403));
        let pixel = vec2i((vec2f(vec2u(part % 3u, part / 3u)) + place) * size);
        sum += vec2f(luminance(textureLoad(shown, pixel, 0)), luminance(textureLoad(fresh, pixel, 0)));
    }
    return sum / f32(SAMPLES);
}

// The luminance shown, and that of the new frame.
fn zone_mean(zone: u32) -> vec2f {
    let first = select(7u * zone, 0u, zone == 9u);
    let count = select(7u, 63u, zone == 9u);
    var sum = vec2f();
    for (var i = first; i < first + count; i++) {
        sum += sums[i];
    }
    return sum / f32(count);
}

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) invocation: u32) {
    sums[invocation] = sample_part(invocation);
    workgroupBarrier();
    if invocation != 0u {
        return;
    }
    // The second number is 1 when the picture starts afresh.
    let restarts = seconds.y > 0.0;
    var blend = 1.0;
    for (var i = 0u; i < ZONES; i++) {
        let mean = zone_mean(i);
        let zone = guard.zones[i];
        let retreat = (zone.extreme - mean) * zone.direction;
        if !restarts && zone.since_turn + seconds.x < HOLD && retreat.y > SMALL_SWING && retreat.y > retreat.x {
            blend = min(blend, max(SMALL_SWING - retreat.x, 0.0) / (retreat.y - retreat.x));
        }
    }
    for (var i = 0u; i < ZONES; i++) {
        let mean = zone_mean(i);
        let now = mix(mean.x, mean.y, blend);
        var zone = guard.zones[i];
        zone.since_turn += seconds.x;
        let retreat = (zone.extreme - now) * zone.direction;
        if restarts {
            zone = Zone(now, select(-1.0, 1.0, now > mean.x), 0.0, 0.0);
        } else if retreat > SMALL_SWING && zone.since_turn >= HOLD {
            zone = Zone(now, -zone.direction, 0.0, 0.0);
        } else if retreat < 0.0 {
            zone.extreme = now;
        }
        guard.zones[i] = zone;
    }
    guard.blend = blend;
}
