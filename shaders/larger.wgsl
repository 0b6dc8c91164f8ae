// One generation of a Larger than Life rule.
//
// An invocation walks down a strip 32 cells wide with a running count for each column: cells come into the
// neighbourhood along its lower edge and leave along its upper one. For a square, those edges are sliding sums too,
// so the cost of a cell barely depends on RANGE. For other shapes it grows in line with their upright strips.
//
// `STRIPS`, `is_born` and `survives` are generated from the rule.

@group(0) @binding(0) var<uniform> grid: Grid;
@group(0) @binding(1) var<uniform> tiling: Tiling;
@group(0) @binding(2) var<storage> awake: TileList;
@group(0) @binding(3) var source: texture_2d<u32>;
@group(0) @binding(4) var destination: texture_storage_2d<rgba32uint, write>;

const REACH = i32(RANGE);

fn states_at(column: i32, y: i32) -> States {
    var states: States;
    for (var p = 0u; p < PLANES; p++) { // unroll
        let block = vec2i(clamp(column, 0, grid.stored.x - 1), clamp(y >> 2u, 0, grid.stored.y - 1));
        states[p] = row_of(textureLoad(source, texel_of(grid, block, i32(p)), 0), y);
    }
    return states;
}

// The live cells at x..x+32 of row y. Rows above `top` count as empty, so that every count starts from 0.
fn live_cells(x: i32, y: i32, top: i32) -> u32 {
    var at = vec2i(x, y);
    var mask = select(0u, ALL, y >= top);
    if WALLS == 1u {
        mask &= select(0u, low_bits(grid.size.x - x) & ~low_bits(-x), u32(y) < u32(grid.size.y));
    } else {
        at = vec2i(modulo(x, grid.size.x), modulo(y, grid.size.y));
    }
    let column = at.x >> 5u;
    let next = select(column + 1, 0, WALLS == 0u && column + 1 == grid.stored.x);
    return funnel(living(states_at(column, at.y)), living(states_at(next, at.y)), u32(at.x & 31)) & mask;
}

var<private> counts: array<u32, 32>;

fn slide_square(x: i32, y: i32, top: i32) {
    let entering = y + REACH;
    let leaving = y - REACH - 1;
    // The change for the column to the left of the strip, from which the others follow.
    var change = 0u;
    for (var dx = -REACH; dx <= REACH; dx += 32) {
        let mask = low_bits(REACH + 1 - dx);
        change += countOneBits(live_cells(x - 1 + dx, entering, top) & mask);
        change -= countOneBits(live_cells(x - 1 + dx, leaving, top) & mask);
    }
    let gained = vec2u(live_cells(x + REACH, entering, top), live_cells(x - REACH - 1, leaving, top));
    let lost = vec2u(live_cells(x + REACH, leaving, top), live_cells(x - REACH - 1, entering, top));
    for (var i = 0u; i < 32; i++) { // unroll
        let step = ((gained >> vec2u(i)) & vec2u(1u)) - ((lost >> vec2u(i)) & vec2u(1u));
        change += step.x + step.y;
        counts[i] += change;
    }
}

fn slide_outline(x: i32, y: i32, top: i32, first_strip: i32) {
    // Byte b of word i counts for column 8 b + i. So it takes 255 strips at most.
    var entered: array<u32, 8>;
    var left: array<u32, 8>;
    for (var index = first_strip; index < min(first_strip + 255, STRIP_COUNT); index++) {
        let strip = STRIPS[index];
        let entering = live_cells(x + strip.x, y + strip.z, top);
        let leaving = live_cells(x + strip.x, y + strip.y - 1, top);
        for (var i = 0u; i < 8; i++) { // unroll
            entered[i] += (entering >> i) & 0x01010101u;
            left[i] += (leaving >> i) & 0x01010101u;
        }
    }
    for (var i = 0u; i < 32; i++) { // unroll
        counts[i] += ((entered[i % 8u] >> (i / 8u * 8u)) & 0xffu) - ((left[i % 8u] >> (i / 8u * 8u)) & 0xffu);
    }
}

fn thriving(alive: u32) -> u32 {
    var born = 0u;
    var kept = 0u;
    for (var i = 0u; i < 32; i++) { // unroll
        born |= select(0u, 1u << i, is_born(counts[i]));
        kept |= select(0u, 1u << i, survives(counts[i]));
    }
    return (born & ~alive) | (kept & alive);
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
    let first = 4 * corner.y;
    let end = 4 * min(corner.y + tiling.tile.y, used_blocks(grid).y);
    var rows: array<vec4u, PLANES>;
    for (var y = first - 2 * REACH; y < end; y++) {
        if SQUARE == 1u {
            slide_square(32 * corner.x, y, first - REACH);
        } else {
            for (var strip = 0; strip < STRIP_COUNT; strip += 255) {
                slide_outline(32 * corner.x, y, first - REACH, strip);
            }
        }
        let states = states_at(corner.x, y);
        let next = age(states, thriving(living(states)));
        for (var p = 0u; p < PLANES; p++) { // unroll
            rows[p] = vec4u(rows[p].yzw, next[p]);
            if y >= first && (y & 3) == 3 {
                textureStore(destination, texel_of(grid, vec2i(corner.x, y >> 2u), i32(p)), rows[p]);
            }
        }
    }
}
