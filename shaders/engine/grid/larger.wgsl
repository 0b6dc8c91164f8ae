// One generation of a Larger than Life rule.
//
// An invocation walks down a strip 32 cells wide with a running count for each column: cells come into the
// neighbourhood along its lower edge and leave along its upper one. For a square, those edges are sliding sums too,
// so the cost of a cell barely depends on RANGE. For other shapes it grows in line with their upright strips.
//
// `born` and `surviving` are generated from the rule.

@group(0) @binding(0) var<uniform> grid: Grid;
@group(0) @binding(1) var<uniform> tiling: Tiling;
@group(0) @binding(2) var<storage> awake: TileList;
@group(0) @binding(3) var source: texture_2d<u32>;
@group(0) @binding(4) var destination: texture_storage_2d<rgba32uint, write>;
// In a constant array, drivers would copy them all to read one.
@group(0) @binding(5) var<storage> strips: array<vec4i>;

const REACH = i32(RANGE);
const SIDE = 2 * REACH + 1;

// How each of four rows' counts differ from those of the row above.
alias Changes = array<Numbers, 4>;

fn living_in(block: vec2i) -> vec4u {
    let stored = clamp(block, vec2i(), grid.stored - 1);
    var alive = textureLoad(source, texel_of(grid, stored, 0), 0);
    for (var p = 0u; p < PLANES; p++) { // unroll
        if p > 0u {
            alive &= ~textureLoad(source, texel_of(grid, stored, i32(p)), 0);
        }
    }
    return alive;
}

// Four rows, starting `y % 4` into `upper`.
fn rows_from(upper: vec4u, lower: vec4u, y: i32) -> vec4u {
    let rows = select(upper, vec4u(upper.zw, lower.xy), (y & 2) != 0);
    let fifth = select(lower.x, lower.z, (y & 2) != 0);
    return select(rows, vec4u(rows.yzw, fifth), (y & 1) != 0);
}

// The live cells of the 32×4 at `corner`. Rows above `top` count as empty, so that every count starts from 0.
fn live_cells(corner: vec2i, top: i32) -> vec4u {
    var at = corner;
    var mask = select(vec4u(), vec4u(ALL), corner.y + vec4i(0, 1, 2, 3) >= vec4i(top));
    if WALLS == 1u {
        mask &= rect_mask(vec2i(), -corner, grid.size - corner);
    } else {
        at = vec2i(modulo(corner.x, grid.size.x), modulo(corner.y, grid.size.y));
    }
    let first = at >> vec2u(5u, 2u);
    let next = select(first + 1, vec2i(), vec2(WALLS == 0u) & (first + 1 == grid.stored));
    let west = rows_from(living_in(first), living_in(vec2i(first.x, next.y)), at.y);
    let east = rows_from(living_in(vec2i(next.x, first.y)), living_in(next), at.y);
    var rows: vec4u;
    for (var r = 0u; r < 4; r++) { // unroll
        rows[r] = funnel(west[r], east[r], u32(at.x & 31));
    }
    return rows & mask;
}

// Cells on the lower and the upper edge of the neighbourhood.
struct Crossing {
    entering: vec4u,
    leaving: vec4u,
}

// `strip` is a column of the neighbourhood, its top and its bottom.
fn crossing(corner: vec2i, strip: vec3i, top: i32) -> Crossing {
    return Crossing(live_cells(corner + strip.xz, top), live_cells(corner + strip.xy - vec2i(0, 1), top));
}

fn net_gain(cells: Crossing, columns: i32) -> vec4u {
    let mask = vec4u(low_bits(columns));
    return countOneBits(cells.entering & mask) - countOneBits(cells.leaving & mask);
}

fn square_changes(corner: vec2i, top: i32) -> Changes {
    let west = crossing(corner, vec3i(-REACH - 1, -REACH, REACH), top);
    let east = crossing(corner, vec3i(REACH, -REACH, REACH), top);
    // The change for the column to the left of the strip, from which the others follow.
    var before = net_gain(west, SIDE);
    for (var x = 32; x < SIDE; x += 32) {
        before += net_gain(crossing(corner, vec3i(x - REACH - 1, -REACH, REACH), top), SIDE - x);
    }
    var changes: Changes;
    for (var r = 0u; r < 4; r++) { // unroll
        let gained = vec2u(east.entering[r], west.leaving[r]);
        let lost = vec2u(east.leaving[r], west.entering[r]);
        changes[r] = added(running_totals(gained, lost), for_every_cell(before[r]));
    }
    return changes;
}

fn outline_changes(corner: vec2i, top: i32) -> Changes {
    var changes: Changes;
    for (var index = 0u; index < STRIPS; index++) {
        let cells = crossing(corner, strips[index].xyz, top);
        for (var r = 0u; r < 4; r++) { // unroll
            changes[r] = nudged(changes[r], cells.entering[r], cells.leaving[r]);
        }
    }
    return changes;
}

fn step_block(block: vec2i, counts: array<Numbers, 4>) {
    var planes: array<vec4u, PLANES>;
    for (var p = 0u; p < PLANES; p++) { // unroll
        planes[p] = textureLoad(source, texel_of(grid, block, i32(p)), 0);
    }
    for (var r = 0u; r < 4; r++) { // unroll
        var states: States;
        for (var p = 0u; p < PLANES; p++) { // unroll
            states[p] = planes[p][r];
        }
        let alive = living(states);
        states = age(states, (born(counts[r]) & ~alive) | (surviving(counts[r]) & alive));
        for (var p = 0u; p < PLANES; p++) { // unroll
            planes[p][r] = states[p];
        }
    }
    for (var p = 0u; p < PLANES; p++) { // unroll
        textureStore(destination, texel_of(grid, block, i32(p)), planes[p]);
    }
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
    let top = 4 * corner.y - REACH;
    let end = min(corner.y + tiling.tile.y, used_blocks(grid).y);
    var latest: Numbers;
    // The walk starts 2 REACH rows early, where the neighbourhood's foot first touches `top`.
    for (var y = corner.y - (REACH + 1) / 2; y < end; y++) {
        let block = vec2i(corner.x, y);
        var counts: array<Numbers, 4>;
        if SQUARE == 1u {
            counts = square_changes(block * BLOCK, top);
        } else {
            counts = outline_changes(block * BLOCK, top);
        }
        for (var r = 0u; r < 4; r++) { // unroll
            latest = added(latest, counts[r]);
            counts[r] = latest;
        }
        if y >= corner.y {
            step_block(block, counts);
        }
    }
}
