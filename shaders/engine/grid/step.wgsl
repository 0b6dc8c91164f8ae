// Steps a 3×3 rule GENERATIONS times in one reading and one writing of the grid.
//
// An invocation walks down SLOTS columns of words and pushes each row through one stage a generation. A stage remembers
// only its last two rows, in registers, and passes on the row between them, so output lags input by a row a stage.
// Wrong cells spread in from the sides, one a generation, so a word on each side is a halo and is not written.
//
// team.wgsl and solo.wgsl say which columns an invocation takes. `advance`, the stages, comes from `stages.rs`.

@group(0) @binding(0) var<uniform> grid: Grid;
@group(0) @binding(1) var<uniform> tiling: Tiling;
@group(0) @binding(2) var<storage> awake: TileList;
@group(0) @binding(3) var source: texture_2d<u32>;
@group(0) @binding(4) var destination: texture_storage_2d<rgba32uint, write>;

const HALO_BLOCKS = i32(GENERATIONS + 3u) / 4;

// A block of each column: its planes and then, between walls, the cells that are inside.
alias Blocks = array<array<vec4u, LAYERS>, SLOTS>;

struct Column {
    top: vec2i,
    // The blocks to write, which for a halo are none.
    first_written: i32,
    written: u32,
}

// `slot` counts across the `item`th tile of this dispatch, from its western halo.
fn column_of(item: u32, slot: u32, is_exact: bool) -> Column {
    let index = tiling.first + item;
    let is_listed = tiling.listed != 0u;
    let exists = index < select(tiling.end, min(awake.count, tiling.end), is_listed);
    let tile = select(index, awake.tiles[select(0u, index, is_listed & exists)], is_listed);
    let top = tile_position(tiling, tile) * tiling.tile + vec2i(i32(slot) - 1, 0);

    let used = used_blocks(grid);
    let is_written = exists & is_exact & (slot - 1u < u32(tiling.tile.x)) & (top.x < used.x);
    let first = max(top.y, grid.own.x);
    let end = min(top.y + tiling.tile.y, min(grid.own.y, used.y));
    return Column(top, first, select(0u, u32(max(end - first, 0)), is_written));
}

// Delays rows that lag by GENERATIONS until they lag by whole blocks.
fn realign(earlier: vec4u, rows: vec4u) -> vec4u {
    switch GENERATIONS % 4u {
        case 1u: { return vec4u(earlier.yzw, rows.x); }
        case 2u: { return vec4u(earlier.zw, rows.xy); }
        case 3u: { return vec4u(earlier.w, rows.xyz); }
        default: { return rows; }
    }
}

fn walk(columns: array<Column, SLOTS>) {
    var texels: array<vec2i, SLOTS>;
    for (var s = 0u; s < SLOTS; s++) { // unroll
        let start = columns[s].top - vec2i(0, HALO_BLOCKS + grid.top);
        texels[s] = vec2i(modulo(start.x, grid.stored.x), modulo(start.y, grid.stored.y));
    }

    var earlier: Blocks;
    // Counting from a column's own top keeps the loop from depending on uniforms alone.
    let top = columns[0].top.y;
    let end = top + min(tiling.tile.y, used_blocks(grid).y) + HALO_BLOCKS;
    for (var y = top - HALO_BLOCKS; y < end; y++) {
        var given: Blocks;
        for (var s = 0u; s < SLOTS; s++) { // unroll
            var inside = vec4u(ALL);
            if WALLS == 1u {
                inside = rect_mask(columns[s].top + vec2i(0, y - top), vec2i(), grid.size);
                given[s][LAYERS - 1u] = inside;
            }
            for (var p = 0u; p < PLANES; p++) { // unroll
                given[s][p] = textureLoad(source, texels[s] + vec2i(i32(p) * grid.stored.x, 0), 0) & inside;
            }
            texels[s].y = select(texels[s].y + 1, 0, texels[s].y + 1 == grid.stored.y);
        }

        let stepped = advance(given);
        for (var s = 0u; s < SLOTS; s++) { // unroll
            let row = columns[s].top.y + y - top - HALO_BLOCKS;
            if u32(row - columns[s].first_written) < columns[s].written {
                for (var p = 0u; p < PLANES; p++) { // unroll
                    let texel = vec2i(texels[s].x + i32(p) * grid.stored.x, row - grid.top);
                    textureStore(destination, texel, realign(earlier[s][p], stepped[s][p]));
                }
            }
        }
        earlier = stepped;
    }
}
