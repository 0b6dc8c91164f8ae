// Lists the tiles that the next pass must step.
//
// If a pass left a tile and its surroundings as it found them, the same pass would do so again, and both textures
// already hold that result. So a tile sleeps unless it changed, or a neighbour changed on the side that faces it.

struct GrowingList {
    count: atomic<u32>,
    tiles: array<u32>,
}

@group(0) @binding(0) var<uniform> tiling: Tiling;
@group(0) @binding(1) var<uniform> grid: Grid;
@group(0) @binding(2) var<storage> changes: array<u32>;
@group(0) @binding(3) var<storage, read_write> awake: GrowingList;

fn changed(tile: vec2i, sides: u32) -> bool {
    let wrapped = select(select(tile, tile - tiling.count, tile >= tiling.count), tile + tiling.count, tile < vec2i());
    return (changes[wrapped.y * tiling.count.x + wrapped.x] & sides) == sides;
}

// For a pass that reaches beyond a rim. One more tile each way allows for a last one that is thin.
fn changed_within_reach(tile: vec2i) -> bool {
    let reach = i32(FAR_REACH) / (tiling.tile * BLOCK) + 2;
    var flags = 0u;
    for (var y = tile.y - reach.y; y <= tile.y + reach.y; y++) {
        for (var x = tile.x - reach.x; x <= tile.x + reach.x; x++) {
            flags |= changes[modulo(y, tiling.count.y) * tiling.count.x + modulo(x, tiling.count.x)];
        }
    }
    return flags != 0u;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = invocation(id, 64u);
    if index >= u32(tiling.count.x * tiling.count.y) {
        return;
    }
    let tile = tile_position(tiling, index);
    // A change can cross a last tile that is thinner than a pass's reach, so the tiles on both sides of it never sleep.
    let last_is_thin = grid.size - (tiling.count - 1) * tiling.tile * BLOCK < vec2i(16);
    var wakes = (grid.wraps != 0u) & any(last_is_thin & ((tile == vec2i()) | (tile == tiling.count - 2)));
    for (var y = 0u; y < 3; y++) { // unroll
        for (var x = 0u; x < 3; x++) { // unroll
            let facing = array(CHANGED_EAST, CHANGED, CHANGED_WEST)[x] | array(CHANGED_SOUTH, CHANGED, CHANGED_NORTH)[y];
            wakes |= changed(tile + vec2i(i32(x), i32(y)) - 1, facing);
        }
    }
    if FAR_REACH != 0u {
        wakes = changed_within_reach(tile);
    }
    if wakes {
        awake.tiles[atomicAdd(&awake.count, 1u)] = index;
    }
}
