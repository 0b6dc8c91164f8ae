// Follows one colour through time, by WCAG 2.2's two rules: luminance, and saturated red. Each turn from rising to
// falling, or back, adds 1 to a count that leaks away at a safe rate.

// The buffer `tiles` has four parts, which begin at these indices. The first two are cleared in each frame.
// For each tile, the number of its places that flash.
const COUNTS = 0u;
// The sums of its red, green and blue.
const SUMS = TILES.x * TILES.y;
// The three words that follow its mean colour.
const HISTORIES = 4u * SUMS;
// 1 if that mean has been turning.
const IS_UNSTEADY = 7u * SUMS;

// What one place adds to a sum at full brightness.
const SUM_SCALE = 65536.0;

// A little stricter than WCAG's 10% of luminance, 0.8 for R / (R + G + B), and 0.2 in the CIE 1976 diagram.
const LUMINANCE_SWING = 0.09;
const SATURATED = 0.78;
const CHROMATICITY_SWING = 0.19;

// Turns a second. Six are allowed.
const LEAK = 4.2;
const FLASHING = 1.7;
const MOST_COUNT = 3.0;
const STATE_RANGE = 4.0;

// Places in the CIE 1976 diagram.
const WHITE = vec2f(0.1978, 0.4683);
const PURE_RED = vec2f(0.4507, 0.5229);

struct Followed {
    // All zero before the first frame. One word is for luminance, and two for red.
    history: vec3u,
    // The higher of the two counts.
    count: f32,
    has_turned: bool,
}

fn light_of(srgb: vec3f) -> vec3f {
    return select(pow((srgb + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb <= vec3f(0.04045));
}

fn luminance_of(light: vec3f) -> f32 {
    return dot(light, vec3f(0.2126, 0.7152, 0.0722));
}

// Black has none, and is taken for a grey.
fn chromaticity_of(light: vec3f) -> vec2f {
    let x = dot(light, vec3f(0.4124, 0.3576, 0.1805));
    let y = luminance_of(light);
    let divisor = x + 15.0 * y + 3.0 * dot(light, vec3f(0.0193, 0.1192, 0.9505));
    return select(WHITE, vec2f(4.0 * x, 9.0 * y) / max(divisor, 1e-9), divisor > 0.0);
}

fn next_count(count: f32, has_turned: bool, seconds: f32) -> f32 {
    return min(max(count - LEAK * seconds, 0.0) + f32(has_turned), MOST_COUNT);
}

// Its word holds the extreme since the last turn, plus 1 and negative if falling; and the count.
fn follow_luminance(word: u32, value: f32, seconds: f32) -> Followed {
    var before = unpack2x16snorm(word) * STATE_RANGE;
    if word == 0u {
        before.x = select(-1.0, 1.0, value > 0.3) * (value + 1.0);
    }
    let retreat = (abs(before.x) - 1.0 - value) * sign(before.x);
    let has_turned = retreat >= LUMINANCE_SWING;
    let direction = select(sign(before.x), -sign(before.x), has_turned);
    let extreme = select(before.x, direction * (value + 1.0), has_turned || retreat < 0.0);
    let count = next_count(before.y, has_turned, seconds);
    return Followed(vec3u(pack2x16snorm(vec2f(extreme, count) / STATE_RANGE), 0u, 0u), count, has_turned);
}

// The first word holds the extreme since the last turn: the chromaticity nearest to pure red if that turn was to red,
// and else the furthest. The second holds 1 if it was to red or else -1, and the count.
fn follow_red(words: vec2u, light: vec3f, seconds: f32) -> Followed {
    let now = chromaticity_of(light);
    let is_red = light.r > 0.0 && light.r >= SATURATED * (light.r + light.g + light.b);
    let before = unpack2x16snorm(words.y) * STATE_RANGE;
    let is_new = words.y == 0u;
    let was_red = select(before.x > 0.0, is_red, is_new);
    let extreme = select(unpack2x16snorm(words.x), now, is_new);

    let has_turned = is_red != was_red && distance(now, extreme) > CHROMATICITY_SWING;
    let is_nearer = distance(now, PURE_RED) < distance(extreme, PURE_RED);
    let is_more_extreme = select(!is_nearer, is_nearer && is_red, was_red);
    let count = next_count(before.y, has_turned, seconds);
    let side = select(-1.0, 1.0, was_red != has_turned);
    let first = pack2x16snorm(select(extreme, now, has_turned || is_more_extreme));
    return Followed(vec3u(0u, first, pack2x16snorm(vec2f(side, count) / STATE_RANGE)), count, has_turned);
}

fn follow(history: vec3u, light: vec3f, seconds: f32) -> Followed {
    let general = follow_luminance(history.x, luminance_of(light), seconds);
    let red = follow_red(history.yz, light, seconds);
    return Followed(general.history | red.history, max(general.count, red.count), general.has_turned || red.has_turned);
}
