// Measures each patch of 32×32 cells. Far-out drawing and summary.wgsl work from these and never from the cells.
//
// A patch is one word: five bits each for the first and last live column and row, and above them the population.

struct Band {
    first: vec2i,
    count: vec2i,
    // Patches in a tile, and tiles in a row; 0 to measure every patch, stepped or not.
    tile: vec2i,
    tiles_across: i32,
    unused: u32,
}

@group(0) @binding(0) var<uniform> grid: Grid;
@group(0) @binding(1) var<uniform> band: Band;
@group(0) @binding(2) var cells: texture_2d<u32>;
@group(0) @binding(3) var<storage> uncounted: array<u32>;
@group(0) @binding(4) var<storage, read_write> patches: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = i32(invocation(id, 64u));
    let place = vec2i(index % band.count.x, index / band.count.x);
    let at = band.first + place;
    let tile = at / band.tile;
    let is_stale = (band.tiles_across == 0) | (uncounted[tile.y * band.tiles_across + tile.x] != 0u);
    if place.y >= band.count.y || !is_stale {
        return;
    }
    var counts = 0u;
    var columns = 0u;
    var rows = 0u;
    for (var i = 0; i < 8; i++) {
        let block = vec2i(at.x, 8 * at.y + i);
        var occupied = vec4u();
        for (var p = 0u; p < PLANES; p++) { // unroll
            occupied |= load_block(cells, grid, block, i32(p));
        }
        counts += count_cells(occupied);
        columns |= occupied.x | occupied.y | occupied.z | occupied.w;
        rows |= dot(min(occupied, vec4u(1u)), vec4u(1u, 2u, 4u, 8u)) << u32(4 * i);
    }
    let used = vec2u(columns, rows);
    let extent = vec4u(firstTrailingBit(used), firstLeadingBit(used)) & vec4u(31u);
    patches[at.y * used_blocks(grid).x + at.x] = (counts << 20u) | dot(extent, vec4u(1u, 1u << 5u, 1u << 10u, 1u << 15u));
}
