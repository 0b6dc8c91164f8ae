// A tile is the strip of the grid that is stepped, or left asleep, as one.

struct Tiling {
    // In blocks.
    tile: vec2i,
    count: vec2i,
    // The tiles of this dispatch.
    first: u32,
    end: u32,
    // Whether to take tiles from the list of those awake, or every tile in turn.
    listed: u32,
    // A tile is so many columns of a chain, of which a team of invocations takes `stride`.
    slots: u32,
    stride: u32,
    team: u32,
    unused: vec2u,
}

struct TileList {
    count: u32,
    tiles: array<u32>,
}

// What changed in a tile in the last pass: anything, and anything near each side.
const CHANGED = 1u;
const CHANGED_WEST = 2u;
const CHANGED_EAST = 4u;
const CHANGED_NORTH = 8u;
const CHANGED_SOUTH = 16u;

fn tile_position(tiling: Tiling, tile: u32) -> vec2i {
    return vec2i(vec2u(tile % u32(tiling.count.x), tile / u32(tiling.count.x)));
}
