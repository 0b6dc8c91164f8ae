// Engages the guard if too much of any part of the screen flashes.
//
// WCAG allows a quarter of any rectangle that is a third of a 4:3 screen each way. Windows of 6×6 tiles are no larger
// than that on any screen up to 16:9, and the lower limit covers those that fall between tiles.

@group(0) @binding(0) var<storage> clock: FlashClock;
@group(0) @binding(1) var<storage, read_write> tiles: array<u32>;
@group(0) @binding(2) var<storage, read_write> release: atomic<u32>;

const WINDOW = 6u;
const MOST_SHARE = 0.2;

// Tells the next frame's meter whether the tile's mean colour is turning.
fn follow_mean(tile: u32) {
    let sums = SUMS + 3u * tile;
    let mean = vec3f(vec3u(tiles[sums], tiles[sums + 1u], tiles[sums + 2u])) / (SUM_SCALE * f32(TILE_SIDE * TILE_SIDE));
    let at = HISTORIES + 3u * tile;
    let followed = follow(vec3u(tiles[at], tiles[at + 1u], tiles[at + 2u]), mean, clock.seconds);
    tiles[at] = followed.history.x;
    tiles[at + 1u] = followed.history.y;
    tiles[at + 2u] = followed.history.z;
    tiles[IS_UNSTEADY + tile] = u32(followed.count > 1.0);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= TILES.x * TILES.y {
        return;
    }
    follow_mean(id.x);
    let corner = min(vec2u(id.x % TILES.x, id.x / TILES.x), TILES - WINDOW);
    var count = 0u;
    for (var i = 0u; i < WINDOW * WINDOW; i++) {
        count += tiles[COUNTS + (corner.y + i / WINDOW) * TILES.x + corner.x + i % WINDOW];
    }
    if f32(count) > MOST_SHARE * f32(WINDOW * WINDOW * TILE_SIDE * TILE_SIDE) {
        atomicMax(&release, clock.release);
    }
}
