// One generation of a rule that is a decision diagram. An invocation walks down a strip 32 cells wide.
// `stepped` is in gated.wgsl for a small diagram, and in looked_up.wgsl for a large one.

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

// Whether it is empty, and will stay so.
fn is_idle(upper: Band, band: Band, lower: Band) -> bool {
    var cells = band.west | band.east | vec4u(upper.west.w, upper.east.w, lower.west.x, lower.east.x);
    for (var p = 0u; p < PLANES; p++) { // unroll
        cells |= band.planes[p] | vec4u(upper.planes[p].w | lower.planes[p].x);
    }
    return STAYS_EMPTY == 1u && all(cells == vec4u());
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
    var upper = band_at(corner - vec2i(0, 1));
    var band = band_at(corner);
    for (var block = corner; block.y < min(corner.y + tiling.tile.y, used_blocks(grid).y); block.y++) {
        let lower = band_at(block + vec2i(0, 1));
        let next = stepped(upper, band, lower);
        for (var p = 0u; p < PLANES; p++) { // unroll
            textureStore(destination, texel_of(grid, block, i32(p)), next[p]);
        }
        upper = band;
        band = lower;
    }
}
