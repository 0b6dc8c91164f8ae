// Engages the guard if too much of any part of the screen flashes.
//
// WCAG allows a quarter of any rectangle that is a third of a 4:3 screen each way. Windows of 6×6 tiles are no larger
// than that on any screen up to 16:9, and the lower limit covers those that fall between tiles.

@group(0) @binding(0) var<storage> clock: FlashClock;
@group(0) @binding(1) var<storage> tiles: array<u32>;
@group(0) @binding(2) var<storage, read_write> release: atomic<u32>;

const WINDOW = 6u;
const MOST_SHARE = 0.2;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let corner = min(vec2u(id.x % TILES.x, id.x / TILES.x), TILES - WINDOW);
    var count = 0u;
    for (var i = 0u; i < WINDOW * WINDOW; i++) {
        count += tiles[(corner.y + i / WINDOW) * TILES.x + corner.x + i % WINDOW];
    }
    if f32(count) > MOST_SHARE * f32(WINDOW * WINDOW * TILE_SIDE * TILE_SIDE) {
        atomicMax(&release, clock.release);
    }
}
