// Finds the places in a finished picture that flash, by WCAG's two rules: luminance, and saturated red.
//
// The picture is looked at in 192×144 places. Each turn of a place from rising to falling, or back, adds 1 to a count
// that leaks away at a safe rate. flash_area.wgsl judges how large the places with a high count are together.

@group(0) @binding(0) var<storage> clock: FlashClock;
@group(0) @binding(1) var fresh: texture_2d<f32>;
@group(0) @binding(2) var<storage, read_write> places: array<vec2u>;
@group(0) @binding(3) var<storage, read_write> tiles: array<atomic<u32>>;

// A little under WCAG's 10% of luminance, and its 20 in 320 of red.
const SWINGS = vec2f(0.09, 0.055);
// Turns a second. Six are allowed.
const LEAK = 4.2;
const FLASHING = 1.7;
const MOST_COUNT = 3.0;
const STATE_RANGE = 4.0;

// A state is the extreme since the last turn, plus 1 and negative if falling; and the count.
fn followed(state: u32, value: f32, swing: f32) -> vec2f {
    let before = unpack2x16snorm(state) * STATE_RANGE;
    let extreme = abs(before.x) - 1.0;
    let count = max(before.y - LEAK * clock.seconds, 0.0);
    let retreat = (extreme - value) * sign(before.x);
    if state == 0u {
        return vec2f(select(-1.0, 1.0, value > 0.3) * (value + 1.0), 0.0);
    }
    if retreat >= swing {
        return vec2f(-sign(before.x) * (value + 1.0), min(count + 1.0, MOST_COUNT));
    }
    return vec2f(select(before.x, sign(before.x) * (value + 1.0), retreat < 0.0), count);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = TILES * TILE_SIDE;
    let place = vec2u(id.x % size.x, id.x / size.x);
    // One pixel, since in any average opposite changes could cancel. Each place has its own offset, so that no regular
    // pattern falls between them.
    let offset = vec2f((id.xx * vec2u(0x9e3779b1u, 0xc13fa9a9u)) >> vec2u(24u)) / 256.0;
    let pixel = (vec2f(place) + offset) / vec2f(size) * vec2f(textureDimensions(fresh));
    let light = pow(textureLoad(fresh, vec2i(pixel), 0).rgb, vec3f(2.2));
    let state = places[id.x];
    let luminance = followed(state.x, dot(light, vec3f(0.2126, 0.7152, 0.0722)), SWINGS.x);
    let red = followed(state.y, max(light.r - light.g - light.b, 0.0), SWINGS.y);
    places[id.x] = vec2u(pack2x16snorm(luminance / STATE_RANGE), pack2x16snorm(red / STATE_RANGE));
    if max(luminance.y, red.y) > FLASHING {
        atomicAdd(&tiles[place.y / TILE_SIDE * TILES.x + place.x / TILE_SIDE], 1u);
    }
}
