// Notes what the last pass changed in each tile that it stepped. Every search stops at the first difference.

@group(0) @binding(0) var<uniform> grid: Grid;
@group(0) @binding(1) var<uniform> tiling: Tiling;
@group(0) @binding(2) var<storage> awake: TileList;
@group(0) @binding(3) var before: texture_2d<u32>;
@group(0) @binding(4) var after: texture_2d<u32>;
@group(0) @binding(5) var<storage, read_write> changes: array<u32>;
@group(0) @binding(6) var<storage, read_write> uncounted: array<u32>;

// Only Larger than Life reaches farther than this many cells in a pass.
const RIM = 16;

fn differs(start: vec2i, end: vec2i) -> bool {
    let first = start / BLOCK;
    let last = (end - 1) / BLOCK;
    var found = false;
    for (var block = first; block.y <= last.y && !found; ) {
        var difference = vec4u();
        for (var p = 0u; p < PLANES; p++) { // unroll
            let texel = texel_of(grid, block, i32(p));
            difference |= textureLoad(before, texel, 0) ^ textureLoad(after, texel, 0);
        }
        found = any((difference & rect_mask(block, start, end)) != vec4u());
        block = select(block + vec2i(1, 0), vec2i(first.x, block.y + 1), block.x == last.x);
    }
    return found;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = tiling.first + invocation(id, WORKGROUP);
    if index >= select(tiling.end, min(awake.count, tiling.end), tiling.listed != 0u) {
        return;
    }
    let tile = select(index, awake.tiles[index], tiling.listed != 0u);
    let start = tile_position(tiling, tile) * tiling.tile * BLOCK;
    if !is_own(grid, start.y / BLOCK.y) {
        return;
    }
    let end = min(start + tiling.tile * BLOCK, grid.size);
    let inner_start = min(start + RIM, end);
    let inner_end = max(end - RIM, start);
    var flags = select(0u, CHANGED_WEST, differs(start, vec2i(inner_start.x, end.y)))
        | select(0u, CHANGED_EAST, differs(vec2i(inner_end.x, start.y), end));
    flags |= select(0u, CHANGED_NORTH, differs(start, vec2i(end.x, inner_start.y)))
        | select(0u, CHANGED_SOUTH, differs(vec2i(start.x, inner_end.y), end));
    if flags != 0u || differs(vec2i(start.x, inner_start.y), vec2i(end.x, inner_end.y)) {
        flags |= CHANGED;
    }
    changes[tile] = flags;
    uncounted[tile] = 1u;
}
