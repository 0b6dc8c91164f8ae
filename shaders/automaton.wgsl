// One generation of a rule that is a decision diagram. An invocation walks down a strip 32 cells wide.

@group(0) @binding(0) var<uniform> grid: Grid;
@group(0) @binding(1) var<uniform> tiling: Tiling;
@group(0) @binding(2) var<storage> awake: TileList;
@group(0) @binding(3) var source: texture_2d<u32>;
@group(0) @binding(4) var destination: texture_storage_2d<rgba32uint, write>;

alias Planes = array<vec4u, PLANES>;

// A block, with the state of the cell to the west and to the east of each row.
struct Band {
    planes: Planes,
    west: vec4u,
    east: vec4u,
}

fn plane_at(block: vec2i, plane: u32) -> vec4u {
    let texel = vec2i(modulo(block.x, grid.stored.x), modulo(block.y - grid.top, grid.stored.y));
    let rows = textureLoad(source, texel + vec2i(i32(plane) * grid.stored.x, 0), 0);
    if WALLS == 1u {
        return rows & rect_mask(block, vec2i(), grid.size);
    }
    return rows;
}

fn band_at(block: vec2i) -> Band {
    var band: Band;
    for (var p = 0u; p < PLANES; p++) { // unroll
        band.planes[p] = plane_at(block, p);
        band.west |= (plane_at(block - vec2i(1, 0), p) >> vec4u(31u)) << vec4u(p);
        band.east |= (plane_at(block + vec2i(1, 0), p) & vec4u(1u)) << vec4u(p);
    }
    return band;
}

fn strip_at(upper: Band, band: Band, lower: Band, x: u32) -> Strip {
    var level = vec4u();
    var ends = vec2u();
    for (var p = 0u; p < PLANES; p++) { // unroll
        level |= ((band.planes[p] >> vec4u(x)) & vec4u(1u)) << vec4u(p);
        ends |= ((vec2u(upper.planes[p].w, lower.planes[p].x) >> vec2u(x)) & vec2u(1u)) << vec2u(p);
    }
    return strip_of(ends.x, level, ends.y);
}

fn is_empty(upper: Band, band: Band, lower: Band) -> bool {
    var cells = band.west | band.east | vec4u(upper.west.w, upper.east.w, lower.west.x, lower.east.x);
    for (var p = 0u; p < PLANES; p++) { // unroll
        cells |= band.planes[p] | vec4u(upper.planes[p].w | lower.planes[p].x);
    }
    return all(cells == vec4u());
}

fn stepped(root: u32, upper: Band, band: Band, lower: Band) -> Planes {
    var next: Planes;
    var west = strip_of(upper.west.w, band.west, lower.west.x);
    var middle = strip_at(upper, band, lower, 0u);
    let columns = select(32u, 0u, STAYS_EMPTY == 1u && is_empty(upper, band, lower));
    for (var x = 0u; x < columns; x++) {
        let inner = strip_at(upper, band, lower, (x + 1u) & 31u);
        let is_last = x == 31u;
        let east = strip_of(
            select(inner.above.x, upper.east.w, is_last),
            select(inner.level, band.east, is_last),
            select(inner.below.w, lower.east.x, is_last),
        );
        let states = next_states(root, west, middle, east);
        for (var p = 0u; p < PLANES; p++) { // unroll
            next[p] |= ((states >> vec4u(p)) & vec4u(1u)) << vec4u(x);
        }
        west = middle;
        middle = east;
    }
    return next;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = tiling.first + invocation(id, WORKGROUP);
    let is_listed = tiling.listed != 0u;
    if index >= select(tiling.end, min(awake.count, tiling.end), is_listed) {
        return;
    }
    let corner = tile_position(tiling, select(index, awake.tiles[select(0u, index, is_listed)], is_listed)) * tiling.tile;
    if !is_own(grid, corner.y) {
        return;
    }
    let root = diagram[0];
    var upper = band_at(corner - vec2i(0, 1));
    var band = band_at(corner);
    for (var block = corner; block.y < min(corner.y + tiling.tile.y, used_blocks(grid).y); block.y++) {
        let lower = band_at(block + vec2i(0, 1));
        let next = stepped(root, upper, band, lower);
        for (var p = 0u; p < PLANES; p++) { // unroll
            textureStore(destination, texel_of(grid, block, i32(p)), next[p]);
        }
        upper = band;
        band = lower;
    }
}
