// Makes a soup symmetric: each cell takes the state of one cell of those that the symmetry makes alike, which itself
// stays as it is.

// The slab to take cells from. Those whose originals lie in another are left as they are.
@group(0) @binding(4) var<uniform> other_grid: Grid;
@group(0) @binding(5) var other: texture_2d<u32>;

// The values of SYMMETRY.
const C2 = 1u;
const C4 = 2u;
const D2 = 3u;
const D4 = 4u;
const D8 = 5u;

// Of two cells, the one that comes first in reading order.
fn first_of(a: vec2i, b: vec2i) -> vec2i {
    return select(b, a, (a.y < b.y) | ((a.y == b.y) & (a.x < b.x)));
}

// `last` is the soup's bottom right cell. With a quarter turn or a diagonal mirror, the soup is square.
fn original(cell: vec2i, last: vec2i) -> vec2i {
    let opposite = last - cell;
    let nearest = min(cell, opposite);
    if SYMMETRY == D2 {
        return vec2i(nearest.x, cell.y);
    }
    if SYMMETRY == D4 {
        return nearest;
    }
    if SYMMETRY == D8 {
        return first_of(nearest, nearest.yx);
    }
    let half_turns = first_of(cell, opposite);
    if SYMMETRY == C2 {
        return half_turns;
    }
    return first_of(half_turns, first_of(vec2i(opposite.y, cell.x), vec2i(cell.y, opposite.x)));
}

fn new_rows(corner: vec2i) -> vec4u {
    var rows = load_block(source, grid, (corner + fill.origin) / BLOCK, fill.plane);
    for (var bit = 0; bit < 32; bit++) {
        for (var y = 0u; y < 4; y++) { // unroll
            let cell = fill.origin + original(corner + vec2i(bit, i32(y)), fill.size - 1);
            let word = row_of(load_block(other, other_grid, cell >> vec2u(5u, 2u), fill.plane), cell.y);
            let mirrored = insertBits(rows[y], word >> u32(cell.x & 31), u32(bit), 1u);
            rows[y] = select(rows[y], mirrored, is_own(other_grid, cell.y >> 2u));
        }
    }
    return rows;
}
