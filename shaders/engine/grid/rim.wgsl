// Steps the outermost cells of a grid whose sides are glued. The step kernel has taken them to lie between walls.
// An invocation does one block: along the top, the bottom, the left and then the right.

@group(0) @binding(0) var<uniform> grid: Grid;
@group(0) @binding(1) var source: texture_2d<u32>;
@group(0) @binding(2) var<storage, read_write> writes: array<BlockWrite>;

// The values of GLUE.
const SHIFTED = 0u;
const KLEIN = 1u;
const CROSS = 2u;
const SPHERE = 3u;

// The cell that one just outside stands for, if it is the top and the bottom that are shifted or twisted.
fn glued(cell: vec2i, size: vec2i) -> vec2i {
    let laps = vec2i(cell >= size) - vec2i(cell < vec2i());
    let inside = clamp(cell, vec2i(), size - 1);
    let wrapped = cell - laps * size;
    if GLUE == SHIFTED {
        return vec2i(modulo(cell.x + laps.y * i32(SHIFT), size.x), wrapped.y);
    }
    if GLUE == KLEIN {
        return vec2i(select(wrapped.x, modulo(size.x - 1 - i32(SHIFT) - cell.x, size.x), laps.y != 0), wrapped.y);
    }
    var joined = select(wrapped, size - 1 - cell, laps.yx != vec2i());
    if GLUE == SPHERE {
        joined = inside.yx;
    }
    return select(inside, joined, (laps.x != 0) != (laps.y != 0));
}

fn state_at(near: vec2i) -> u32 {
    let cell = clamp(near, vec2i(-1), grid.size);
    let at = select(glued(cell.yx, grid.size.yx).yx, glued(cell, grid.size), IS_TOP == 1u);
    var state = 0u;
    for (var p = 0u; p < PLANES; p++) { // unroll
        let rows = textureLoad(source, texel_of(grid, at >> vec2u(5u, 2u), i32(p)), 0);
        state |= ((row_of(rows, at.y) >> u32(at.x & 31)) & 1u) << p;
    }
    return state;
}

fn strip_at(x: i32, y: i32) -> Strip {
    let level = vec4u(state_at(vec2i(x, y)), state_at(vec2i(x, y + 1)), state_at(vec2i(x, y + 2)), state_at(vec2i(x, y + 3)));
    return strip_of(state_at(vec2i(x, y - 1)), level, state_at(vec2i(x, y + 4)));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = invocation(id, 64u);
    if index * PLANES >= arrayLength(&writes) {
        return;
    }
    let used = used_blocks(grid);
    let along = i32(index) / 2;
    let is_far = index % 2u == 1u;
    let is_side = along >= used.x;
    let far = select(vec2i(), used - 1, is_far);
    let block = select(vec2i(along, far.y), vec2i(far.x, along - used.x), is_side);

    // A corner block is done twice, and the same both times.
    let is_whole = !is_side | (block.y == 0) | (block.y == used.y - 1) | (used.x == 1);
    let corner = block * BLOCK;
    let first = select(select(0, grid.size.x - 1, is_far), corner.x, is_whole);
    let end = select(first + 1, min(first + 32, grid.size.x), is_whole);

    var planes: array<vec4u, PLANES>;
    var west = strip_at(first - 1, corner.y);
    var middle = strip_at(first, corner.y);
    for (var x = first; x < end; x++) {
        let east = strip_at(x + 1, corner.y);
        let states = next_states(diagram[0], west, middle, east);
        for (var p = 0u; p < PLANES; p++) { // unroll
            planes[p] |= ((states >> vec4u(p)) & vec4u(1u)) << vec4u(u32(x & 31));
        }
        west = middle;
        middle = east;
    }
    let mask = rect_mask(block, vec2i(first, 0), vec2i(end, grid.size.y));
    for (var p = 0u; p < PLANES; p++) { // unroll
        writes[index * PLANES + p] = BlockWrite(planes[p] & mask, mask, texel_of(grid, block, i32(p)), vec2u());
    }
}
